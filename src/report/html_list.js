
// Filters the fixtures, and draws a page of them at a time.

const PAGE_SIZE = 100;
const FILTERS = ["search", "status", "cause", "variant", "folder"];
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

// Takes the fixtures out of the document. Their markup was escaped when the report was written.
function takeFixtures() {
  const holders = [...document.querySelectorAll("noscript")];
  return holders.map(holder => {
    holder.remove();
    return {
      group: holder.className,
      name: holder.getAttribute("data-name"),
      status: holder.getAttribute("data-status"),
      variant: holder.getAttribute("data-variant"),
      causes: holder.getAttribute("data-causes")?.split(" ") ?? [],
      markup: holder.textContent,
    };
  });
}

function decodeEntity(_, name) {
  return ENTITIES[name] ?? String.fromCodePoint(Number("0" + name.slice(1)));
}

function searchText(fixture) {
  fixture.text ??= fixture.markup.replace(/<[^>]*>/g, "\n").replace(/&(#?\w+);/g, decodeEntity).toLowerCase();
  return fixture.text;
}

function hasStatus(fixture, filter) {
  if (filter.status === "any") return true;
  if (filter.status) return fixture.status === filter.status;

  // One who searches for a fixture wants it even if it agrees.
  return fixture.group !== "agreeing" || filter.words.length > 0;
}

function matches(fixture, filter) {
  if (!hasStatus(fixture, filter)) return false;
  if (filter.cause && !fixture.causes.includes(filter.cause)) return false;
  if (filter.variant && fixture.variant !== filter.variant) return false;
  if (filter.folder && !fixture.name.startsWith(filter.folder + "/")) return false;
  return filter.words.every(word => searchText(fixture).includes(word));
}

function drawFixture(fixture) {
  const template = document.createElement("template");
  template.innerHTML = fixture.markup;
  const details = template.content.firstChild;
  details.addEventListener("toggle", () => details.querySelectorAll(".sides").forEach(drawSides));
  return details;
}

class FixtureList {
  constructor() {
    this.fixtures = takeFixtures();
    this.form = document.getElementById("filters");
    this.fields = this.form.elements;
    this.more = document.getElementById("more");
    this.titles = new Map([...document.querySelectorAll("h2")].map(title => [title.id, title]));
    this.drawn = [...this.titles.values()];
  }

  start() {
    this.addOptions();
    this.form.hidden = false;
    this.form.onsubmit = event => event.preventDefault();
    this.form.oninput = () => this.change();
    this.more.onclick = () => this.drawPage();
    document.getElementById("panels").onclick = event => this.follow(event.target);
    window.onhashchange = () => this.readAddress();
    this.readAddress();
  }

  addOptions() {
    for (const name of ["status", "variant"]) {
      const values = new Set(this.fixtures.map(fixture => fixture[name]));
      values.delete(null);
      for (const value of values) this.fields[name].append(new Option(value, value));
    }
    for (const link of document.querySelectorAll("#panels button[value]"))
      this.fields[link.name].append(new Option(link.textContent, link.value));
    for (const select of this.form.querySelectorAll("select")) select.hidden = select.length === 1;
  }

  // A cause or a folder was clicked: it becomes the only filter.
  follow(link) {
    if (!link.matches("button")) return;

    this.form.reset();
    this.fields[link.name].value = link.value;
    this.change();
    this.fields.count.scrollIntoView({ block: "nearest" });
  }

  // The address holds the filters, so that a view can be passed on.
  readAddress() {
    const values = new URLSearchParams(location.hash.slice(1));
    for (const name of FILTERS) this.fields[name].value = values.get(name) ?? "";
    this.draw();
  }

  change() {
    this.draw();
    const values = FILTERS.map(name => [name, this.fields[name].value]);
    history.replaceState(null, "", "#" + new URLSearchParams(values.filter(([, value]) => value)));
  }

  draw() {
    const filter = Object.fromEntries(FILTERS.map(name => [name, this.fields[name].value]));
    filter.words = filter.search.toLowerCase().match(/\S+/g) ?? [];
    this.waiting = this.fixtures.filter(fixture => matches(fixture, filter));
    this.fields.count.value = `${this.waiting.length} of ${this.fixtures.length} fixtures`;

    for (const node of this.drawn) node.remove();
    this.drawn = [];
    const isSingle = this.waiting.length === 1;
    this.drawPage();
    if (isSingle) this.drawn.at(-1).open = true;
  }

  drawPage() {
    for (const fixture of this.waiting.splice(0, PAGE_SIZE)) {
      const title = this.titles.get(fixture.group);
      if (!title.isConnected) this.append(title);
      this.append(drawFixture(fixture));
    }
    this.more.hidden = this.waiting.length === 0;
  }

  append(node) {
    this.more.before(node);
    this.drawn.push(node);
  }
}

// With this one gone, a test can take any script in the document for a user's text that got out.
document.currentScript.remove();
document.addEventListener("DOMContentLoaded", () => new FixtureList().start());
