"use strict";
// Runs the page's scripts, which are stored compressed to leave a small page room for its data.

/** @param {string} packed a JSON array of the scripts, gzipped and in base64 */
async function runScripts(packed) {
  try {
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    /** @type {string[]} */
    const sources = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
    for (const text of sources) document.head.append(Object.assign(document.createElement("script"), { text }));
  } catch (error) {
    document.body.textContent = `This page cannot be played. It is damaged, or the browser is older than 2023 (${error}).`;
    document.body.dataset.state = "failed";
  }
}
