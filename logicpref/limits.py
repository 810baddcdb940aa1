"""The stated limits. Input past one is refused before the work starts; see docs/limits.md."""

from typing import NamedTuple

from logicpref.errors import LimitError, Place

DEFAULT_TIMEOUT = 60.0
LEARNING_TIMEOUT = 300.0
ERRORS_SHOWN = 20


class Limit(NamedTuple):
    most: int
    unit: str
    advice: str = ""

    def check(self, amount: float, subject: str, place: Place | None = None) -> None:
        """Raise `LimitError` if `subject` has more than the limit allows."""
        if amount > self.most:
            size = f"{int(amount):,}" if amount < 10**15 else "too many"
            message = f"{subject} has {size} {self.unit}; the limit is {self.most:,}."
            raise LimitError(f"{message} {self.advice}".rstrip(), place)


FILE_BYTES = Limit(400_000_000, "bytes")
XML_BYTES = Limit(50_000_000, "bytes", "The .cpn form of a net is much smaller.")
STATEMENT_LENGTH = Limit(5_000_000, "characters")
VARIABLES = Limit(50_000, "variables")
VALUES = Limit(1_000, "values")
TABLE_ROWS = Limit(2**22, "table rows", "Make it depend on fewer variables.")
NET_ROWS = Limit(2**26, "table rows in all", "Make its variables depend on fewer others.")
RULE_ROWS = Limit(2**28, "rows counted rule by rule", "Merge rules, or use fewer parents.")
ORDER_CELLS = Limit(2**27, "value pairs over its distinct orders", "Use fewer values or parents.")
DATA_CELLS = Limit(200_000_000, "values (rows times columns)")
QUERY_CELLS = Limit(20_000_000, "values (queries times variables)", "Split the file.")
LEARNED_VALUES = Limit(64, "values to learn an order over", "Group them, or use tradeoff.")
TABLE_CLAUSES = Limit(5_000_000, "clauses for its table", "Allow fewer parents.")
GENERATED_RULES = Limit(1_000_000, "rules", "Ask for fewer parents or values.")
ENUMERATED = Limit(2**21, "outcomes to enumerate", "Use hill, or exact with a Hamming distance.")
OWN_DISTANCE_CALLS = Limit(5_000_000, "calls of your distance to make", "Use hill.")
VOTE_OUTCOMES = Limit(2**12, "outcomes to enumerate", "Use hill, or a Hamming distance.")
EXACT_CHORDS = Limit(2_000_000, "linear pieces in its likelihood", "Use hill or enumerate.")
COEFFICIENTS = Limit(4_000, "coefficients", "Leave out attributes with very many values.")
PLOTTED = Limit(120, "panels")
ITEMS = Limit(10_000, "items")
DRAWN = Limit(2_000, "boxes")
DRAWN_ORDER = Limit(256, "outcomes", "Draw it over a catalogue, or over named outcomes.")
XML_STATEMENTS = Limit(150_000, "statements")
DISTANCE_WEIGHT = 100
GROUND_RULES = Limit(20_000_000, "ground rules, by estimate", "It is too large for clingo.")

# Past these, a search answers `unknown` instead of taking more memory.
SWEEP_LITERALS = 40_000_000
ASP_SEARCH_RULES = 300_000
ASP_WALK_RULES = 3_000_000
ASP_OUTCOMES = 2**13
GREEDY_FLIPS = 500_000
WALKED_STATES = 2**21
WALKED_CELLS = 40_000_000
AGREEMENT_CELLS = 2**26
