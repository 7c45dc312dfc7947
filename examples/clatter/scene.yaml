# Dominoes click as they fall from left to right, each as loudly as it is hit.
edition: 2
name: clatter
duration: 5s
members:
  - id: scene
    objects: objects.csv
  - id: physics
    bodies: objects.csv
  - id: cameras
    cameras: [{name: main, position: [0, -6, 2.5], look_at: [0, 0, 0.3]}]
  - id: audio
    params: {camera: main}
    sounds:
      - {name: click, file: click.wav, object: 'domino_*', event: contact_begin, gain: 'speed > 0.2 ? min(2 * speed, 5) : 0'}
