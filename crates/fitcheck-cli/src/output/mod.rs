//! What the command says, and where it may write.

mod paths;
mod progress;
mod terminal;
mod wording;

pub(crate) use self::{
    paths::{is_standard_input, require_safe_paths},
    progress::Progress,
    terminal::{print_text, report, report_error, report_warning, report_written, streams_meet},
    wording::sentence,
};
