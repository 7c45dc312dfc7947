"use strict";
// Plays the sound of the run in front, with Web Audio. sound.go writes the data. A voice is one playing of a sound.

/**
 * Starts a voice, changes its levels or, if its sound is −1, stops it. The voice −1 stands for all.
 * @typedef {[tick: number, voice: number, sound: number, age: number, left: number, right: number]} Cue
 */

/**
 * @typedef {object} SoundData
 * @property {{rate: number, channels: number, samples: string}[]} clips the samples are 16 bits each, interleaved, in base64
 * @property {{clip: number, loop: boolean}[]} sounds
 * @property {Cue[]} cues in order of tick
 */

/** How far the sound is behind the picture, in seconds. A frame's cues are known only once it is drawn, and need this time to start on the beat. */
const SOUND_DELAY = 0.05;
/** The speeds that have sound, which then changes pitch as a tape does. */
const SLOWEST_SOUND = 0.25, FASTEST_SOUND = 4;
/** How many cues a run that grows may keep. */
const KEPT_CUES = 100_000;

/** It outlives a session, because only a gesture of the user can start a context. @type {{context?: AudioContext, on: boolean}} */
const speaker = { on: false };

/** Returns the latest cue of each voice that sounds at a tick. @param {Run} run @param {SoundData} data @param {number} tick */
function cuesInForce(run, data, tick) {
  /** @type {Map<number, Cue>} */
  const latest = new Map();
  const seconds = data.clips.map((clip) => (clip.samples.length * 3) / 4 / 2 / clip.channels / clip.rate);
  for (const cue of data.cues) {
    const [at, voice, sound, age] = cue;
    if (at > tick) break;
    if (voice < 0) latest.clear();
    latest.delete(voice); // so that the map stays in order of tick
    if (sound >= 0 && (data.sounds[sound].loop || (tick - at + age) / run.data.rate < seconds[data.sounds[sound].clip])) latest.set(voice, cue);
  }
  return [...latest.values()];
}

/** Adds a frame's cues to a run that grows, in place of any of that tick or later. @param {Run} run @param {Cue[]} cues */
function addSoundCues(run, cues) {
  const data = run.data.sound;
  if (!data || cues.length === 0) return;
  data.cues.length = firstCueAfter(data.cues, cues[0][0] - 1);
  for (const cue of cues) data.cues.push(cue);
  if (data.cues.length <= KEPT_CUES) return;
  const [middle] = data.cues[KEPT_CUES / 2];
  data.cues = [...cuesInForce(run, data, middle), ...data.cues.slice(firstCueAfter(data.cues, middle))];
}

/** @param {Cue[]} cues @param {number} tick */
function firstCueAfter(cues, tick) {
  let lo = 0, hi = cues.length;
  while (lo < hi) {
    const middle = (lo + hi) >> 1;
    if (cues[middle][0] > tick) hi = middle;
    else lo = middle + 1;
  }
  return lo;
}

/** @param {AudioContext} context @param {SoundData["clips"][number]} clip */
function decodeClip(context, { rate, channels, samples }) {
  const text = atob(samples), frames = text.length / 2 / channels;
  // Browsers need accept only these rates. A voice's playback rate makes up the difference.
  const buffer = context.createBuffer(channels, frames, clamp(rate, 8000, 96000));
  for (let channel = 0; channel < channels; channel++) {
    const out = buffer.getChannelData(channel);
    for (let frame = 0, at = 2 * channel; frame < frames; frame++, at += 2 * channels) {
      out[frame] = ((text.charCodeAt(at + 1) << 24) | (text.charCodeAt(at) << 16)) / 2 ** 31;
    }
  }
  return buffer;
}

/** One stretch of playing: one run, at one speed, with no jump. */
class SoundPlayback {
  /** @param {AudioContext} context @param {Session} session @param {SoundData} data @param {(clip: SoundData["clips"][number]) => AudioBuffer} bufferOf */
  constructor(context, session, data, bufferOf) {
    this.context = context;
    this.run = session.solid;
    this.speed = session.speed;
    this.ticksPerSecond = session.rate * session.speed;
    this.data = data;
    this.bufferOf = bufferOf;
    /** The cues up to this tick have been played. */
    this.heard = session.playhead;
    /** The context's time of tick 0. */
    this.origin = context.currentTime + SOUND_DELAY - this.heard / this.ticksPerSecond;
    /** Every voice goes through it, so that all can be silenced at once. */
    this.output = new ChannelMergerNode(context, { numberOfInputs: 2 });
    this.output.connect(context.destination);
    /** @type {Map<number, {sound: number, start: number, source: AudioBufferSourceNode, ears: GainNode[]}>} */
    this.voices = new Map();
    for (const [tick, voice, sound, age, left, right] of cuesInForce(this.run, data, this.heard)) {
      // A sound that starts within the playhead's own tick is played whole.
      const from = Math.floor(this.heard);
      this.play([from, voice, sound, age + from - tick, left, right]);
    }
  }

  /** Reports whether the session has simply played on. A hidden or a slow page may skip up to a second. @param {Session} session */
  follows({ solid, speed, playhead }) {
    return solid === this.run && speed === this.speed && playhead >= this.heard && playhead - this.heard <= 1.5 * this.ticksPerSecond + 1;
  }

  /** @param {number} playhead */
  advance(playhead) {
    // The two clocks drift apart, and a slow frame puts the picture behind.
    const origin = this.context.currentTime + SOUND_DELAY - playhead / this.ticksPerSecond;
    if (playhead > this.heard && Math.abs(origin - this.origin) > SOUND_DELAY) this.origin = origin;
    const { cues } = this.data;
    for (const cue of cues.slice(firstCueAfter(cues, this.heard), firstCueAfter(cues, playhead))) this.play(cue);
    this.heard = playhead;
  }

  /** @param {Cue} cue */
  play(cue) {
    const [tick, id, sound, age, ...levels] = cue, voice = this.voices.get(id);
    const time = Math.max(this.origin + tick / this.ticksPerSecond, this.context.currentTime);
    if (voice?.sound === sound && voice.start === tick - age) {
      voice.ears.forEach((ear, side) => ear.gain.setTargetAtTime(levels[side], time, 0.01));
      return;
    }
    for (const ended of id < 0 ? [...this.voices.keys()] : [id]) {
      this.voices.get(ended)?.source.stop(time);
      this.voices.delete(ended);
    }
    if (sound >= 0) this.start(cue, time);
  }

  /** @param {Cue} cue @param {number} time */
  start([tick, id, sound, age, ...levels], time) {
    const { context, data } = this, { loop } = data.sounds[sound], clip = data.clips[data.sounds[sound].clip];
    const buffer = this.bufferOf(clip), stretch = clip.rate / buffer.sampleRate, offset = (age / this.run.data.rate) * stretch;
    if (!loop && offset >= buffer.duration) return;
    const source = new AudioBufferSourceNode(context, { buffer, loop, playbackRate: (this.ticksPerSecond / this.run.data.rate) * stretch });
    const channels = source.connect(new ChannelSplitterNode(context, { numberOfOutputs: 2 }));
    const ears = levels.map((gain, side) => {
      const ear = new GainNode(context, { gain });
      channels.connect(ear, Math.min(side, clip.channels - 1)).connect(this.output, 0, side);
      return ear;
    });
    source.onended = () => {
      for (const ear of ears) ear.disconnect();
      if (this.voices.get(id)?.source === source) this.voices.delete(id);
    };
    source.start(time, offset % buffer.duration);
    this.voices.set(id, { sound, start: tick - age, source, ears });
  }

  stop() {
    this.output.disconnect();
    for (const { source } of this.voices.values()) source.stop();
  }
}

/** The button and the key that turn the sound on, and the playing that follows the session. */
class Sound {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    /** @type {SoundPlayback | undefined} */
    this.playback = undefined;
    /** @type {Map<object, AudioBuffer>} */
    this.buffers = new Map();
    this.button = button(() => this.toggle(), "Sound");
    /** @type {Shortcut[]} */
    this.shortcuts = [];
    if (!session.runs.some((run) => run.data.sound)) return;
    this.button.id = "sound";
    byId("transport").append(this.button);
    this.shortcuts.push({ keys: ["m"], does: "sound on or off", act: () => this.toggle() });
    session.listen("visibilitychange", () => this.close()); // a hidden page is not painted, so a loop would never stop
  }

  toggle() {
    speaker.on = !speaker.on;
    speaker.context ??= new AudioContext();
    if (speaker.on) speaker.context.resume().then(() => this.session.changed());
    this.session.changed();
  }

  paint() {
    const { session } = this, { context } = speaker, data = session.solid.data.sound;
    const audible = session.speed >= SLOWEST_SOUND && session.speed <= FASTEST_SOUND;
    this.button.setAttribute("aria-pressed", String(speaker.on));
    this.button.classList.toggle("faint", !audible);
    this.button.title = audible ? "Sound (M)" : `There is sound only from ${SLOWEST_SOUND}× to ${FASTEST_SOUND}×`;
    if (!speaker.on || context?.state !== "running" || !data || !session.playing || !audible) return this.close();
    if (!this.playback?.follows(session)) this.close();
    this.playback ??= new SoundPlayback(context, session, data, (clip) => this.bufferOf(context, clip));
    this.playback.advance(session.playhead);
  }

  /** @param {AudioContext} context @param {SoundData["clips"][number]} clip */
  bufferOf(context, clip) {
    const buffer = this.buffers.get(clip) ?? decodeClip(context, clip);
    this.buffers.set(clip, buffer);
    return buffer;
  }

  /** Silences what plays. */
  close() {
    this.playback?.stop();
    this.playback = undefined;
  }
}

FEATURES.push(Sound);
