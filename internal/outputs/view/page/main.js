"use strict";
// Starts the page. Its scripts share one scope, and run in the order that html.go lists them.

/** Builds the parts of the page for a session, and returns its features. @param {Session} session */
function mount(session) {
  listFindings(session);
  const features = FEATURES.map((feature) => new feature(session));
  for (const part of [new Controls(session), new Timeline(session), new Inspector(session), new Stage(session), ...features]) session.painters.push(() => part.paint());
  session.painters.push(() => (document.body.dataset.state = "ready"));
  bindKeys(session, features.flatMap((feature) => feature.shortcuts ?? []));
  new ResizeObserver(() => session.changed()).observe(byId("stage"));
  session.changed();
  return features;
}

async function start() {
  const data = byId("data"), packed = data.textContent;
  data.remove();
  if (!packed) return startLive(); // only a live page has no data, and only it has that function
  const { pageData, runs } = await unpack(packed);
  mount(new Session(pageData, runs));
}

start().catch((error) => {
  showError("This page cannot be played", `It is damaged, too large for this browser, or the browser is older than 2023 (${error}).`);
  document.body.dataset.state = "failed";
});
