"use strict";
// Connects a live page to lsd play, and builds the viewer's parts again when the scene changes.

/** The least time, in milliseconds, between two redraws of what depends on every tick. */
const REVISION_INTERVAL = 250;

class LiveLink {
  constructor() {
    /** The body as it is before any script has filled it. */
    this.blank = [...document.body.children].filter((element) => element.tagName !== "SCRIPT").map((element) => element.cloneNode(true));
    /** @type {LiveStatus} */
    this.status = { playing: false, speed: 1, actions: [], values: [], notes: [] };
    /** @type {Map<number, LiveCells>} */
    this.cells = new Map();
    /** @type {LiveSession | undefined} */
    this.session = undefined;
    /** @type {(Feature & {close?(): void})[]} */
    this.features = [];
    /** The samples of the scene's clips, by digest. @type {Map<string, string>} */
    this.clips = new Map();
    /** What lsd play was last told of whether this page shows contacts. */
    this.contactsWanted = false;
    /** When the last update came, and when the parts were last told of a change. */
    this.heard = this.revised = 0;
    this.stale = false;
    this.rowsOverflowed = false;
    this.input = new LiveInput(this);
    this.panel = new LivePanel(this);

    this.open = true;
    this.socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
    this.socket.binaryType = "arraybuffer";
    this.socket.onmessage = (event) => this.receive(new ByteReader(new Uint8Array(event.data)));
    this.socket.onclose = () => this.closed();
  }

  /** @param {LiveRequest} request */
  send(request) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(request));
  }

  /** @param {ByteReader} reader */
  receive(reader) {
    /** @type {LiveUpdate} */
    const update = JSON.parse(new TextDecoder().decode(reader.take(reader.uvarint())));
    const { scene, runs, entities, status } = update, meshes = scene ? readMeshes(reader, scene) : [];
    if (scene) this.fillClips(scene, update, reader);
    const cells = runs.map(({ id }, i) => this.cells.get(id) ?? new LiveCells(scene?.runs[i].width ?? 0));
    this.cells = new Map(runs.map(({ id }, i) => [id, cells[i]]));
    const lastTick = cells[0].ticks.at(-1);
    runs.forEach((run, i) => cells[i].apply(run, reader));
    const branched = status.undo !== this.status.undo || Boolean(status.ended) !== Boolean(this.status.ended);
    this.status = status;
    this.heard = performance.now();

    const pageData = scene ?? this.session?.pageData;
    if (!pageData) return;
    runs.forEach(({ tracks }, i) => (pageData.runs[i].tracks = tracks ?? pageData.runs[i].tracks));
    if (entities) {
      entities.names.forEach((name, i) => (pageData.objects[entities.first + i] = name));
      this.rowsOverflowed = entities.overflowed;
    }
    if (scene) {
      scene.runs.forEach((data, i) => {
        data.ticks = cells[i].ticks;
        if (data.physics) data.physics.contacts = cells[i].contacts;
      });
      this.input.setScene(update.name ?? "", status.actions);
      this.show(update.name ?? "", scene, scene.runs.map((data, i) => new Run(data, cells[i], scene.objects.length, meshes)));
    }
    this.session?.runs.forEach((run, i) => addSoundCues(run, runs[i].cues ?? []));
    if (scene || branched) this.panel.forgetAnswers(Boolean(scene));
    if (status.answer) this.panel.answered(status.answer);
    this.markFailure(pageData);
    this.revise(runs);
    this.session?.updated(!scene && cells[0].ticks.at(-1) !== lastTick && runs[0].ticks.length > 0);
    this.send({ op: "more" });
  }

  /** Gives a new scene's clips their samples, of which only the new ones are sent. @param {PageData} scene @param {LiveUpdate} update @param {ByteReader} reader */
  fillClips(scene, { clips = [], runs }, reader) {
    const known = this.clips;
    for (const { digest, bytes } of clips) known.set(digest, new TextDecoder().decode(reader.take(bytes)));
    this.clips = new Map();
    scene.runs.forEach(({ sound }, run) => sound?.clips.forEach((clip, i) => {
      const digest = runs[run].clips?.[i] ?? "";
      clip.samples = known.get(digest) ?? "";
      this.clips.set(digest, clip.samples);
    }));
  }

  /** Makes a failure the page's finding, which X goes to and whose object is highlighted. @param {PageData} pageData */
  markFailure(pageData) {
    const { failure } = this.status;
    this.stale ||= failure?.tick !== pageData.findings[0]?.tick;
    pageData.findings = failure ? [{ kind: "failure", title: "", sections: [], ...failure }] : [];
  }

  /** Asks for contacts while they are drawn, or an object is inspected in a pause. @param {LiveSession} session */
  askForContacts(session) {
    const wanted = PHYSICS_SHOWN.contacts || (session.selected >= 0 && !session.playing);
    if (wanted !== this.contactsWanted) this.send({ op: "contacts", wanted });
    this.contactsWanted = wanted;
  }

  /** Tells the parts that the ticks have changed: at once if some have gone, and otherwise a few times a second. @param {RunUpdate[]} runs */
  revise(runs) {
    this.stale ||= runs.some(({ keep, ticks, tracks }) => keep || tracks || ticks.length > 0);
    const due = !this.status.playing || runs.some(({ keep }) => keep) || performance.now() - this.revised > REVISION_INTERVAL;
    if (!this.stale || !due || !this.session) return;
    this.session.revision++;
    this.revised = performance.now();
    this.stale = false;
  }

  /** @param {string} name @param {PageData} pageData @param {Run[]} runs */
  show(name, pageData, runs) {
    const old = this.session, session = new LiveSession(pageData, runs, this);
    const { value: query } = byIdAs("query", HTMLInputElement);
    if (old) {
      session.inherit(old);
      this.unmount(old);
      byIdAs("query", HTMLInputElement).value = query;
    }
    this.session = session;
    document.title = `${name} · lsd play`;
    setText(byId("name"), name);
    this.features = mount(session);
    this.panel.attach(session);
    const framing = new LiveFraming(session, this.status.player);
    session.painters.unshift(() => framing.paint());
    session.painters.push(() => this.panel.paint(session), () => this.askForContacts(session));
    if (!old) requestAnimationFrame(() => this.send({ op: "ready" }));
  }

  /** @param {LiveSession} session */
  unmount(session) {
    Object.assign(session, { painters: [], runs: [], playing: false });
    for (const feature of this.features) feature.close?.();
    session.lifetime.abort();
    const picture = byIdAs("picture", HTMLCanvasElement);
    document.body.replaceChildren(...this.blank.map((node) => node.cloneNode(true)));
    // A browser allows few contexts, and frees them late. The old stage must not hear of this.
    picture.addEventListener("webglcontextlost", (event) => event.stopImmediatePropagation(), { capture: true });
    picture.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
  }

  closed() {
    this.open = false;
    this.status = { ...this.status, playing: false, busy: undefined };
    this.session?.updated(false);
    if (this.session) return;
    showError("This page cannot reach lsd play", "It has ended, or has too many pages open. Start it again, and open the address that it prints.");
    document.body.dataset.state = "failed";
  }
}

function startLive() {
  FEATURES.splice(FEATURES.indexOf(Address), 1); // a link could not bring a live run back
  new LiveLink();
}
