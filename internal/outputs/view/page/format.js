"use strict";
// Formats numbers and times.

/** @param {number} n */
const formatInteger = (n) => n.toLocaleString("en-US");

/** @param {number} n @param {string} noun */
const formatCount = (n, noun) => `${formatInteger(n)} ${noun}${n === 1 ? "" : "s"}`;

/** Formats a number to about four significant digits, keeping all those before the point. @param {number} x */
function formatBrief(x) {
  const size = Math.abs(x);
  if (x === 0 || !Number.isFinite(x)) return String(x);
  if (size < 1e-3 || size >= 1e9) return x.toExponential(1).replace(".0e", "e").replace("+", "");
  return String(Number(x.toFixed(size < 10 ? 3 : size < 100 ? 2 : 1)));
}

/**
 * Formats a part of a field, either briefly or with enough digits to identify its exact value.
 * @param {number} x
 * @param {Part} part
 * @param {boolean} exact
 */
function formatPart(x, part, exact) {
  if (part.kind === "bool") return String(x !== 0);
  if (part.kind === "int") return Number.isSafeInteger(x) ? String(x) : `≈${x.toExponential(exact ? 14 : 2)}`;
  if (!exact) return formatBrief(x);
  for (let digits = 1; part.kind === "float32" && digits < 10; digits++) {
    if (Math.fround(Number(x.toPrecision(digits))) === x) return String(Number(x.toPrecision(digits)));
  }
  return Object.is(x, -0) ? "-0" : String(x);
}

/** Formats a time as 2.50 s, 1:02.50 or 1:00:02.50. @param {number} seconds @param {number} decimals */
function formatTime(seconds, decimals) {
  const rounded = Number(seconds.toFixed(decimals)), minutes = Math.floor(rounded / 60);
  if (minutes === 0) return `${rounded.toFixed(decimals)} s`;
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return minutes < 60 ? `${minutes}:${rest}` : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

/** Returns how many decimals tell apart numbers that are a step apart. @param {number} step */
const decimalsFor = (step) => clamp(Math.ceil(-Math.log10(step) - 1e-9), 0, 20);
