// Sets two texts side by side, line against line, and marks the words that changed.
"use strict";

const CONTEXT_LINES = 3;
const MAX_TABLE_CELLS = 4e6; // beyond this, all between the common start and end counts as changed

// For each i and j, the length of the longest common subsequence of left[i..] and right[j..].
function commonLengths(left, right) {
  const table = Array.from({ length: left.length + 1 }, () => new Uint16Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      if (left[i] === right[j]) table[i][j] = table[i + 1][j + 1] + 1;
      else table[i][j] = Math.max(table[i + 1][j], table[i][j + 1]);
    }
  }
  return table;
}

function alignMiddle(left, right) {
  if (left.length * right.length > MAX_TABLE_CELLS) return [{ same: false, left, right }];

  const table = commonLengths(left, right);
  const runs = [];
  let i = 0;
  let j = 0;
  while (i < left.length || j < right.length) {
    const same = left[i] === right[j];
    if (runs.at(-1)?.same !== same) runs.push({ same, left: [], right: [] });

    const run = runs.at(-1);
    if (same) {
      run.left.push(left[i++]);
      run.right.push(right[j++]);
    } else if (j === right.length || (i < left.length && table[i + 1][j] >= table[i][j + 1])) {
      run.left.push(left[i++]);
    } else {
      run.right.push(right[j++]);
    }
  }
  return runs;
}

// Splits two lists of strings into runs, each {same, left, right}.
function align(left, right) {
  const shorter = Math.min(left.length, right.length);
  let start = 0;
  while (start < shorter && left[start] === right[start]) start++;
  let end = 0;
  while (start + end < shorter && left.at(-1 - end) === right.at(-1 - end)) end++;

  const head = left.slice(0, start);
  const tail = left.slice(left.length - end);
  return [
    { same: true, left: head, right: head },
    ...alignMiddle(left.slice(start, left.length - end), right.slice(start, right.length - end)),
    { same: true, left: tail, right: tail },
  ];
}

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function wordsOf(line = "") {
  return line.match(/[\p{L}\p{N}_]+|\s+|./gsu) ?? [];
}

// One of the lines may be undefined.
function changedCells(leftLine, rightLine) {
  const left = element("div", leftLine === undefined ? "line" : "line removed");
  const right = element("div", rightLine === undefined ? "line" : "line added");
  for (const run of align(wordsOf(leftLine), wordsOf(rightLine))) {
    const leftText = run.left.join("");
    const rightText = run.right.join("");
    if (leftText) left.append(run.same ? leftText : element("del", "", leftText));
    if (rightText) right.append(run.same ? rightText : element("ins", "", rightText));
  }
  return [left, right];
}

function sameCells(lines) {
  return lines.flatMap(line => [element("div", "line", line), element("div", "line", line)]);
}

function foldedCells(lines) {
  const hidden = lines.slice(CONTEXT_LINES, -CONTEXT_LINES);
  if (hidden.length <= CONTEXT_LINES) return sameCells(lines);

  const fold = element("button", "fold", `${hidden.length} lines that are the same`);
  fold.onclick = () => fold.replaceWith(...sameCells(hidden));
  const before = sameCells(lines.slice(0, CONTEXT_LINES));
  return [...before, fold, ...sameCells(lines.slice(-CONTEXT_LINES))];
}

function cellsOf(run) {
  if (run.same) return foldedCells(run.left);

  const length = Math.max(run.left.length, run.right.length);
  return Array.from({ length }, (_, i) => changedCells(run.left[i], run.right[i])).flat();
}

function linesOf(text) {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}

// Replaces the two `pre` of a `.sides`, unless that has been done.
function drawSides(sides) {
  const texts = [...sides.querySelectorAll("pre")];
  if (texts.length === 0) return;

  const [left, right] = texts.map(pre => linesOf(pre.textContent));
  for (const pre of texts) pre.remove();
  for (const cell of align(left, right).flatMap(cellsOf)) sides.append(cell);
}
