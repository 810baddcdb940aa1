// The editor in the browser. The server holds the text (see files.py), and this follows it.
//
// Typing shows at once, and goes to the server as changes to the last revision that it confirmed.
// Only one set of changes is under way at a time. If another tab's change gets there first, the
// server ignores ours; we then receive that change, move ours past it, and send them again. This is
// operational transformation with a central authority, as in CodeMirror's package "collab", which
// NiceGUI does not ship.
import * as CM from "nicegui-codemirror";

// NiceGUI drops a message of over 999,900 characters. It encodes ours twice more as JSON, which
// turns a quotation mark or a backslash into four characters.
const CHUNK_LENGTH = 200_000;
const HIGHLIGHT_PAUSE_MS = 40; // too short to notice, but it merges the events of one scroll
const LINES_AHEAD = 60; // so many lines are highlighted before they scroll into view
const OFFLINE = "The studio does not answer, so nothing can be changed or saved. If it has ended, " +
  "start it again and open the new address.";
const UNSENT = "Your last change may not have reached it. Copy that change before you close this tab.";
const HINT = `Declare what can vary, and then say what you prefer:

var drink: tea, coffee
var milk: yes, no
prefer drink: tea > coffee
prefer milk: yes > no if drink = coffee`;
const ICONS = { keyword: "keyword", name: "variable", value: "enum", outcome: "constant", case: "class" };

// Decorations that follow their text through edits, until they are replaced.
// Those of a fleeting layer end with the next edit.
function layer({ isFleeting = false } = {}) {
  const replace = CM.StateEffect.define();
  const field = CM.StateField.define({
    create: () => CM.Decoration.none,
    update(old, change) {
      const effect = change.effects.find((each) => each.is(replace));
      if (effect) return CM.Decoration.set(effect.value, true);
      return isFleeting && change.docChanged ? CM.Decoration.none : old.map(change.changes);
    },
    provide: (self) => CM.EditorView.decorations.from(self),
  });
  return { field, replace };
}
const words = layer();
const notes = layer();
const spotlight = layer();
const written = layer({ isFleeting: true });

const fromServer = CM.Annotation.define();
const setup = new CM.Compartment();
const readOnly = new CM.Compartment();

function characterCount(doc) {
  let count = 0;
  for (const part of doc.iter()) for (const _ of part) count += 1;
  return count;
}

// The same as `fingerprint` in files.py.
async function fingerprint(doc) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(doc.toString()));
  return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// A layout without Latin letters has its shortcuts where a US keyboard does. Ctrl with Alt is AltGr.
function isSaveKey({ key = "", code, ctrlKey, metaKey, altKey, shiftKey }) {
  const isS = /^[ -~]$/.test(key) ? key.toLowerCase() === "s" : code === "KeyS";
  return isS && (ctrlKey || metaKey) && !altKey && !shiftKey;
}

function element(tag, className, textContent) {
  return Object.assign(document.createElement(tag), { className, textContent });
}

class Verdict extends CM.WidgetType {
  constructor(text, tone) {
    super();
    Object.assign(this, { text, tone });
  }
  toDOM() {
    return element("span", `verdict ${this.tone}`, this.text);
  }
}

// The server counts lines and columns from 1, in characters. CodeMirror counts units of UTF-16.
function rangeOf(doc, { line, column, width }) {
  const { from, text } = doc.line(Math.min(line, doc.lines));
  const characters = [...text];
  const offset = (count) => from + characters.slice(0, count).join("").length;
  return { from: offset(column - 1), to: offset(column - 1 + width) };
}

function placeOf(doc, offset) {
  const { number, from, text } = doc.lineAt(offset);
  return { line: number, column: [...text.slice(0, offset - from)].length + 1 };
}

function marks(doc, list, decoration) {
  const ranges = list.map((each) => [each, rangeOf(doc, each)]);
  return ranges
    .filter(([, { from, to }]) => from < to)
    .map(([each, { from, to }]) => CM.Decoration.mark(decoration(each)).range(from, to));
}

export default {
  template: `<div><div v-if="warning" class="notice offline" role="alert">{{ warning }}</div>
    <div ref="host" class="host"></div>
    <a v-if="isEmpty" class="language" href="docs/language.md" target="_blank">Read about the language</a></div>`,
  props: { text: String, revision: Number, limit: Number }, // as they were when the page was made
  data: () => ({ warning: "", isEmpty: false }),

  mounted() {
    Object.assign(this, {
      confirmed: this.revision,
      sent: null, // the changes that are under way
      unsent: CM.ChangeSet.empty(this.text.length), // those that were typed after them
      whenConfirmed: [],
      waiting: new Map(),
      asked: 0,
    });
    addEventListener("keydown", (event) => {
      if (!isSaveKey(event) || !this.$el.offsetParent) return;
      event.preventDefault();
      this.save("save");
    });
    addEventListener("beforeunload", (event) => this.sent && event.preventDefault());
    const languageData = [{ autocomplete: (context) => this.complete(context), commentTokens: { line: "#" } }];
    this.view = new CM.EditorView({
      doc: this.text,
      parent: this.$refs.host,
      extensions: [
        setup.of(CM.basicSetup),
        readOnly.of([]),
        CM.EditorView.lineWrapping,
        CM.placeholder(HINT),
        CM.EditorView.contentAttributes.of({ "aria-label": "The model's text" }),
        CM.EditorState.languageData.of(() => languageData),
        CM.EditorState.transactionFilter.of((transaction) => this.withinLimit(transaction)),
        CM.hoverTooltip((_, offset) => this.describe(offset)),
        CM.EditorView.updateListener.of((update) => this.noteUpdate(update)),
        [words.field, notes.field, spotlight.field, written.field],
      ],
    });
    this.isEmpty = !this.text;
    this.$nextTick(() => {
      if (this.isEmpty) this.view.focus(); // an editor that is hidden ignores this
      // NiceGUI makes the socket only after it has mounted the elements.
      window.socket.on("connect", () => this.noteConnection(true));
      window.socket.on("disconnect", () => this.noteConnection(false));
    });
    this.highlight();
  },

  methods: {
    // The editor is read-only while it is disconnected, since nothing would keep the typing.
    noteConnection(isConnected) {
      this.warning = isConnected ? "" : `${OFFLINE} ${this.sent ? UNSENT : ""}`;
      this.view.dispatch({ effects: readOnly.reconfigure(CM.EditorState.readOnly.of(!isConnected)) });
      if (isConnected && this.sent) this.transmit(); // the server ignores it if it has it already
    },
    withinLimit(transaction) {
      if (!transaction.docChanged || transaction.newDoc.length <= this.limit) return transaction;
      const count = characterCount(transaction.newDoc);
      if (count <= this.limit || count <= characterCount(transaction.startState.doc)) return transaction;
      const [wanted, most] = [count, this.limit].map((number) => number.toLocaleString("en-US"));
      const message = `Not inserted: the text would have ${wanted} characters, and the studio's limit is ${most}.`;
      Quasar.Notify.create({ message, type: "negative" });
      return [];
    },
    noteUpdate(update) {
      for (const transaction of update.transactions) {
        if (!transaction.annotation(fromServer)) this.unsent = this.unsent.compose(transaction.changes);
      }
      if (update.docChanged) {
        this.isEmpty = !update.state.doc.length;
        this.view.scrollDOM.classList.add("outdated");
        this.send();
      }
      if (update.docChanged || update.viewportChanged) {
        clearTimeout(this.timer);
        this.timer = setTimeout(() => this.highlight(), HIGHLIGHT_PAUSE_MS);
      }
    },
    send() {
      if (this.sent) return;
      if (this.unsent.empty) {
        for (const resolve of this.whenConfirmed.splice(0)) resolve();
      } else {
        [this.sent, this.unsent] = [this.unsent, CM.ChangeSet.empty(this.unsent.newLength)];
        this.transmit();
      }
    },
    transmit() {
      const splices = [];
      this.sent.iterChanges((from, to, _from, _to, insert) => splices.push([from, to, insert.toString()]));
      const json = JSON.stringify(splices);
      const count = Math.ceil(json.length / CHUNK_LENGTH);
      for (let index = 0; index < count; index++) {
        const chunk = json.slice(index * CHUNK_LENGTH, (index + 1) * CHUNK_LENGTH);
        this.$emit("typed", { revision: this.confirmed, index, count, chunk });
      }
    },
    async allConfirmed() {
      while (this.sent) await new Promise((resolve) => this.whenConfirmed.push(resolve));
    },
    shows(revision) {
      return revision === this.confirmed && !this.sent;
    },
    // Resolves to the server's answer, or to null if the text has changed meanwhile.
    async ask(what, details) {
      const { doc } = this.view.state;
      await this.allConfirmed();
      if (doc !== this.view.state.doc) return null;
      const id = ++this.asked;
      this.$emit("asked", { id, what, revision: this.confirmed, ...details });
      const result = await new Promise((resolve) => this.waiting.set(id, resolve));
      this.waiting.delete(id);
      return doc === this.view.state.doc ? result : null;
    },
    async highlight() {
      const { state, viewport } = this.view;
      const [first, last] = [viewport.from, viewport.to].map((at) => state.doc.lineAt(at).number);
      const found = await this.ask("words", { first: first - LINES_AHEAD, last: last + LINES_AHEAD });
      if (found) this.show(words, marks(state.doc, found, ({ kind }) => ({ class: `word-${kind}` })));
    },
    async complete(context) {
      const found = await this.ask("completions", placeOf(context.state.doc, context.pos));
      if (!found) return null;
      const { from, to } = rangeOf(context.state.doc, found);
      const typed = context.state.sliceDoc(from, to);
      // Unless the user asked for it, show no list that would catch an Enter meant to end the line.
      if (!context.explicit && (!typed || found.options.some(({ text }) => text === typed))) return null;
      const options = found.options.map(({ text, kind, detail }) => ({ label: text, type: ICONS[kind], detail }));
      return { from, to, options };
    },
    async describe(offset) {
      const texts = [];
      const collect = (_from, _to, { spec }) => void (spec.message && texts.push(spec.message));
      this.view.state.field(notes.field).between(offset, offset, collect);
      texts.push(await this.ask("description", placeOf(this.view.state.doc, offset)));
      const text = texts.filter(Boolean).join("\n\n");
      return text ? { pos: offset, above: true, create: () => ({ dom: element("div", "tip", text) }) } : null;
    },
    show({ replace }, decorations, ...effects) {
      this.view.dispatch({ effects: [replace.of(decorations), ...effects] });
    },

    // The server calls these.
    confirm(revision) {
      [this.confirmed, this.sent] = [revision, null];
      this.send();
    },
    receive(revision, json, kind, isOwn) {
      const ours = this.sent ? this.sent.compose(this.unsent) : this.unsent;
      const splices = JSON.parse(json).map(([from, to, insert]) => ({ from, to, insert }));
      const theirs = CM.ChangeSet.of(splices, ours.length);
      [this.confirmed, this.sent, this.unsent] = [revision, null, ours.map(theirs)];
      const annotations = [fromServer.of(true), CM.Transaction.addToHistory.of(isOwn)];
      this.view.dispatch({ changes: theirs.map(ours, true), annotations, filter: false });
      if (kind === "loaded") this.clearHistory();
      this.send();
    },
    // Undo must not reach back past a text that was loaded. It would bring back typing that started
    // from another version of the file, and saving that would give no warning.
    clearHistory() {
      this.view.dispatch({ effects: setup.reconfigure([]) });
      this.view.dispatch({ effects: setup.reconfigure(CM.basicSetup) });
    },
    answer(id, result) {
      this.waiting.get(id)?.(result);
    },
    annotate(revision, problems, verdicts) {
      if (!this.shows(revision)) return;
      this.view.scrollDOM.classList.remove("outdated");
      const { doc } = this.view.state;
      const widgets = verdicts.map(({ line, text, tone }) =>
        CM.Decoration.widget({ widget: new Verdict(text, tone), side: 1 }).range(doc.line(line).to),
      );
      const underlines = marks(doc, problems, ({ level, message }) => ({ class: `is-${level}`, message }));
      this.show(notes, [...underlines, ...widgets]);
    },
    spotlight(lines, scroll) {
      this.light(spotlight, lines, scroll);
    },
    pointOut(line) {
      this.light(written, [line], true);
    },
    light(where, lines, scroll) {
      const { doc } = this.view.state;
      const starts = lines.filter((line) => line <= doc.lines).map((line) => doc.line(line).from);
      const lit = starts.map((start) => CM.Decoration.line({ class: "lit" }).range(start));
      // In a narrow window, scrolling to the line would take the proof out of sight.
      const isBeside = this.$el.getBoundingClientRect().right < 0.7 * innerWidth;
      const targets = scroll && isBeside ? starts.slice(0, 1) : [];
      this.show(where, lit, ...targets.map((at) => CM.EditorView.scrollIntoView(at, { yMargin: 60 })));
    },
    select(place) {
      const { from, to } = rangeOf(this.view.state.doc, place);
      this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
      this.view.focus();
    },
    replace(revision, place, insert) {
      if (!this.shows(revision)) return;
      this.view.dispatch({ changes: { ...rangeOf(this.view.state.doc, place), insert } });
      this.view.focus();
    },
    // The server saves only if its text has the fingerprint of the one that is shown here.
    async save(mode) {
      if (this.warning) return Quasar.Notify.create({ message: `Not saved. ${OFFLINE}`, type: "negative" });
      await this.allConfirmed();
      const { doc } = this.view.state;
      const shown = await fingerprint(doc);
      if (doc !== this.view.state.doc) return this.save(mode);
      this.$emit("save", { mode, fingerprint: shown });
    },
    // After more typing, the mark "not saved" is back, and the message would contradict it.
    reportSaved(revision, name) {
      if (this.shows(revision)) Quasar.Notify.create({ message: `Saved ${name}.`, timeout: 1200 });
    },
  },
};
