//! `lm` and `logit`: formulas, with the tables that R prints.

pub(crate) mod prelude {}
