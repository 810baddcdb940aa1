// The editor in the browser. It owns the text: the server only hears of it, and annotates it.
// Each text has a version, and whatever comes back about an older one is dropped.
import * as CM from "nicegui-codemirror";

const SEND_PAUSE_MS = 40;
const LINES_AHEAD = 60; // are coloured before they scroll into view
const NOT_SAVED = "Not saved: the studio does not answer. Copy your text, or start it on the same port again.";
const ICONS = { keyword: "keyword", name: "variable", value: "enum", outcome: "constant", case: "class" };

// Decorations that follow their text through edits, until they are replaced.
function layer() {
  const replace = CM.StateEffect.define();
  const field = CM.StateField.define({
    create: () => CM.Decoration.none,
    update(old, change) {
      const effect = change.effects.find((each) => each.is(replace));
      return effect ? CM.Decoration.set(effect.value, true) : old.map(change.changes);
    },
    provide: (self) => CM.EditorView.decorations.from(self),
  });
  return { field, replace };
}
const words = layer();
const notes = layer();
const spotlight = layer();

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
  template: "<div></div>",
  props: { text: String, base: String, name: String },

  mounted() {
    const kept = JSON.parse(sessionStorage.getItem(this.name)) ?? { text: this.text, base: this.base };
    Object.assign(this, { version: 1, sent: 0, currentBase: kept.base, waiting: new Map(), asked: 0 });
    addEventListener("keydown", (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || !this.$el.offsetParent) return;
      event.preventDefault();
      this.save();
    });
    const languageData = [{ autocomplete: (context) => this.complete(context), commentTokens: { line: "#" } }];
    this.view = new CM.EditorView({
      doc: kept.text,
      parent: this.$el,
      extensions: [
        CM.basicSetup,
        CM.EditorView.lineWrapping,
        CM.EditorView.contentAttributes.of({ "aria-label": "The model's text" }),
        CM.EditorState.languageData.of(() => languageData),
        CM.hoverTooltip((_, offset) => this.describe(offset)),
        CM.EditorView.updateListener.of((update) => this.noteUpdate(update)),
        [words.field, notes.field, spotlight.field],
      ],
    });
    this.highlight();
  },

  methods: {
    typed() {
      return { text: this.view.state.doc.toString(), base: this.currentBase, version: this.version };
    },
    keep() {
      try {
        sessionStorage.setItem(this.name, JSON.stringify(this.typed()));
      } catch {
        sessionStorage.removeItem(this.name); // it is full, and the server has a copy
      }
    },
    noteUpdate(update) {
      if (update.docChanged) {
        this.version += 1;
        this.keep();
        this.view.scrollDOM.classList.add("outdated");
      }
      if (update.docChanged || update.viewportChanged) {
        clearTimeout(this.timer);
        this.timer = setTimeout(() => this.highlight(), SEND_PAUSE_MS);
      }
    },
    send() {
      if (this.sent !== this.version) this.$emit("typed", this.typed());
      this.sent = this.version;
    },
    // Resolves to the server's answer, or to null if the text has changed meanwhile.
    async ask(what, details) {
      this.send();
      const [id, version] = [++this.asked, this.version];
      this.$emit("asked", { id, what, ...details });
      const result = await new Promise((resolve) => this.waiting.set(id, resolve));
      this.waiting.delete(id);
      return version === this.version ? result : null;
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
      // Unasked, it keeps out of the way of an Enter that is meant to end the line.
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
    answer(id, result) {
      this.waiting.get(id)?.(result);
    },
    annotate(version, problems, verdicts) {
      if (version !== this.version) return;
      this.view.scrollDOM.classList.remove("outdated");
      const { doc } = this.view.state;
      const widgets = verdicts.map(({ line, text, tone }) =>
        CM.Decoration.widget({ widget: new Verdict(text, tone), side: 1 }).range(doc.line(line).to),
      );
      const underlines = marks(doc, problems, ({ level, message }) => ({ class: `is-${level}`, message }));
      this.show(notes, [...underlines, ...widgets]);
    },
    spotlight(lines) {
      const { doc } = this.view.state;
      const starts = lines.filter((line) => line <= doc.lines).map((line) => doc.line(line).from);
      const lit = starts.map((start) => CM.Decoration.line({ class: "lit" }).range(start));
      // In a narrow window, scrolling to the line would take the proof out of sight.
      const isBeside = this.$el.getBoundingClientRect().right < 0.7 * innerWidth;
      this.show(spotlight, lit, ...(isBeside ? starts.slice(0, 1) : []).map((at) => CM.EditorView.scrollIntoView(at)));
    },
    select(place) {
      const { from, to } = rangeOf(this.view.state.doc, place);
      this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
      this.view.focus();
    },
    replace(version, place, insert) {
      if (version !== this.version) return;
      this.view.dispatch({ changes: { ...rangeOf(this.view.state.doc, place), insert } });
      this.view.focus();
    },
    append(text) {
      const { doc } = this.view.state;
      const gap = doc.line(doc.lines).length ? "\n" : "";
      this.view.dispatch({ changes: { from: doc.length, insert: `${gap}${text}\n` } });
      this.spotlight([doc.lines + gap.length]);
    },
    load(version, text, base) {
      if (version !== this.version) return;
      this.currentBase = base;
      this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
    },
    save(overwrite = false) {
      if (!window.socket.connected) return Quasar.Notify.create({ message: NOT_SAVED, type: "negative" });
      this.send();
      this.$emit("save", { overwrite });
    },
    rebase(base) {
      this.currentBase = base;
      this.keep();
      this.$emit("typed", this.typed()); // keys pressed during the save went out with the old base
    },
  },
};
