//! Tests of formulas through their public interface.

mod design;
mod limits;
mod messages;
mod properties;
mod reference;
mod saved;
mod step;
mod support;
mod verbs;
