"""The base class for a system whose formulas are words, and whose sheets hold named scores."""

from abc import abstractmethod

from rollbridge.systems.base import BadFormula, BadValue, Plan, ReadOptions, System, Value, Values

from .names import Vocabulary, agreed_value, unquote, whole_number
from .reader import FormulaReader


class Game(Vocabulary, System):
    """A game supplies its names, their bounds and its grammar. This class uses them to check formulas and sheets."""

    @abstractmethod
    def plan_from(self, reader: FormulaReader, options: ReadOptions) -> Plan:
        """Read a whole formula, and return its plan. Raises `BadFormula`."""

    def read(self, formula: str, values: Values, options: ReadOptions) -> Plan:
        if (rules := options.rules) is not None and not 1 <= rules <= self.rules:
            raise BadFormula(f"{self.title} has no rules version {rules}. The newest is {self.rules}.")
        return self.plan_from(FormulaReader(formula, values, self), options)

    def unquote(self, value: Value) -> Value:
        return unquote(value)

    def check_sheet(self, values: Values, *, new: bool) -> dict[str, Value]:
        sheet: dict[str, Value] = {}
        for names in self.names_by_key(values).values():
            if not (name := self.proper_name(names[0])):
                raise BadValue("A value on the sheet has no name. Name it, or take it out.")
            value, bounds = agreed_value(values, names, self.value_label), self.bounds(name)
            sheet[name] = whole_number(self.value_label(name), value, bounds) if bounds else value
        return sheet
