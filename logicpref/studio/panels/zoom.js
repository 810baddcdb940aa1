// A frame for a drawing, with buttons to zoom. Dragging or scrolling moves the drawing inside it.

const SMALLEST_AT_FIRST = 0.8; // of the natural size, at which the text of 14 pixels still has 11
const STEP = 1.25;
const [SMALLEST, LARGEST] = [0.1, 3];

export default {
  template: `<div class="zoom">
    <div class="toolbar">
      <q-btn flat dense icon="zoom_out" aria-label="Zoom out" @click="zoomTo(scale / ${STEP})" />
      <q-btn flat dense icon="zoom_in" aria-label="Zoom in" @click="zoomTo(scale * ${STEP})" />
      <q-btn flat dense icon="fit_screen" aria-label="Show the whole net" @click="fit" />
    </div>
    <div ref="frame" class="drawing" tabindex="0" role="group" aria-label="The net"
      :style="{ '--width': natural * scale + 'px' }" @mousemove="drag"><slot /></div>
  </div>`,
  data: () => ({ natural: 0, room: 0, chosen: null }),
  computed: {
    scale() {
      return this.chosen ?? Math.max(SMALLEST_AT_FIRST, Math.min(1, this.room / this.natural || 1));
    },
  },
  mounted() {
    const { frame } = this.$refs;
    new ResizeObserver(() => (this.room = frame.clientWidth - 1)).observe(frame);
    new MutationObserver(() => this.noteDrawing()).observe(frame, { childList: true, subtree: true });
  },
  methods: {
    // Each step of a proof draws the net anew, and its variable may lie outside the frame.
    // At first, so may all of them, since the corner of a large net can be empty.
    async noteDrawing() {
      const { frame } = this.$refs;
      this.natural = frame.querySelector("svg")?.viewBox.baseVal.width ?? 0;
      await this.$nextTick();
      const isUnmoved = !frame.scrollLeft && !frame.scrollTop;
      const lit = (frame.querySelector(".node.unsure") ?? (isUnmoved ? frame.querySelector(".node") : null))
        ?.getBoundingClientRect();
      if (!lit) return;
      const view = frame.getBoundingClientRect();
      const offset = (start, end) =>
        lit[start] < view[start] || lit[end] > view[end] ? (lit[start] + lit[end] - view[start] - view[end]) / 2 : 0;
      frame.scrollBy(offset("left", "right"), offset("top", "bottom"));
    },
    // What is in the middle of the frame stays there.
    async zoomTo(scale) {
      const { frame } = this.$refs;
      const x = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
      const y = (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
      this.chosen = Math.max(SMALLEST, Math.min(LARGEST, scale));
      await this.$nextTick();
      frame.scrollTo(x * frame.scrollWidth - frame.clientWidth / 2, y * frame.scrollHeight - frame.clientHeight / 2);
    },
    fit() {
      const { frame } = this.$refs;
      const height = frame.querySelector("svg").viewBox.baseVal.height;
      const tallest = parseFloat(getComputedStyle(frame).maxHeight) - 8; // the line box adds a little
      this.zoomTo(Math.min(1, this.room / this.natural, tallest / height));
    },
    drag({ buttons, movementX, movementY, target }) {
      const isOnScrollBar = target === this.$refs.frame;
      if (buttons === 1 && !isOnScrollBar) this.$refs.frame.scrollBy(-movementX, -movementY);
    },
  },
};
