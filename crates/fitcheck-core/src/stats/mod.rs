//! Order statistics, distributions, QQ plots and tests.

pub(crate) mod prelude {}
