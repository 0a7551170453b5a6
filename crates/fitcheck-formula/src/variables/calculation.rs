//! Arithmetic on columns, as a start and a list of steps. Truth is 1, falsehood 0 and missing NaN.

#[derive(Clone, Debug)]
pub(crate) struct Calculation {
    pub(super) start: Start,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(super) enum Start {
    Constant(f64),
    Input(usize),
    /// The one number that a learner found.
    Learned(usize),
    /// Whether an input of text is one of these.
    TextAmong(usize, Vec<String>),
}

/// Every step turns NaN into NaN, so no missing or undefined value is ever lost.
#[derive(Clone, Debug)]
pub(super) enum Step {
    Map(fn(f64) -> f64),
    With(fn(f64, f64) -> f64, Calculation),
    /// Whether the value is one of these, which are sorted.
    Among(Vec<f64>),
}

impl From<Start> for Calculation {
    fn from(start: Start) -> Self {
        Self { start, steps: Vec::new() }
    }
}

impl Calculation {
    pub(super) fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    pub(super) fn minus(self, other: Start) -> Self {
        self.then(Step::With(|a, b| a - b, other.into()))
    }

    /// The input, if this is nothing more.
    pub(crate) fn as_input(&self) -> Option<usize> {
        match self.start {
            Start::Input(input) if self.steps.is_empty() => Some(input),
            _ => None,
        }
    }

    pub(super) fn as_constant(&self) -> Option<f64> {
        let Start::Constant(start) = self.start else { return None };
        self.steps.iter().try_fold(start, |value, step| match step {
            Step::Map(function) => Some(function(value)),
            Step::With(function, other) => Some(function(value, other.as_constant()?)),
            Step::Among(_) => None,
        })
    }

    pub(super) fn reads(&self, input: usize) -> bool {
        let inside = |step: &Step| matches!(step, Step::With(_, other) if other.reads(input));
        matches!(self.start, Start::Input(own) | Start::TextAmong(own, _) if own == input)
            || self.steps.iter().any(inside)
    }
}

/// A condition on `a` and `b` as a number.
pub(super) fn truth(holds: bool, a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { f64::from(holds) }
}
