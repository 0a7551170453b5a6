//! Printing and saving, shared by every result.

mod file;
mod text;

pub use self::{
    file::write_file,
    text::{TextTable, listing, p_value, printable, significant},
};
