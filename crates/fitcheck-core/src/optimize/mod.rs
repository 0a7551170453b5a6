//! Minimisers over any closure.

pub(crate) mod prelude {}
