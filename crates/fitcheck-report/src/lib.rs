//! One check of a model's assumptions and performance, as text, JSON or a page.
//!
//! [`check`] is the everyday call, and [`Check`] has the settings.
//!
//! Invariant: a warning needs both significance and a size that matters.
//! Invariant: every check is listed in every report, as found, passed or not applicable.

mod check; // the settings
mod checks; // the judgements
mod finding;
mod render; // text, figures and the page
mod report;
mod study; // the fits that the judgements share
mod task;

pub use crate::{
    check::{Check, check},
    finding::{Evidence, Finding, FindingId, NotApplicable, Passed, Severity},
    report::Report,
    study::{Estimate, Estimates},
    task::task_of,
};

/// The names that most programs need.
pub mod prelude {
    pub use fitcheck_table::{CsvReader, Table};

    pub use crate::{Check, FindingId, Report, Severity, check};
}
