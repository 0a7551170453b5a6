//! The one error type of every fitcheck crate.

use std::fmt;
use std::path::{Path, PathBuf};

/// The result of any fitcheck call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, where, and what to do about it.
///
/// Programs read [`kind`](Self::kind) and [`place`](Self::place); people read the sentence.
///
/// ```
/// use fitcheck_core::{Error, ErrorKind};
///
/// let error = Error::new(ErrorKind::NotFinite, "the value is NaN", "drop the row").at_cell(4, 1);
/// assert_eq!(error.cell(), Some((4, 1)));
/// assert_eq!(error.to_string(), "row index 4, column index 1: the value is NaN; drop the row");
/// ```
#[derive(Clone, PartialEq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq)]
struct Details {
    kind: ErrorKind,
    problem: String,
    remedy: String,
    place: Place,
}

/// The sort of an [`Error`], for programs that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There are no values, or too few for the method.
    TooFewValues,
    /// Lengths or shapes that must agree do not.
    ShapeMismatch,
    /// A value is NaN, infinite or missing.
    NotFinite,
    /// A setting or a value is outside its range.
    InvalidValue,
    /// The data cannot determine the answer: a constant sample, a single class.
    Degenerate,
    /// The answer has no value on this input, such as R² of a constant response.
    Undefined,
    /// The predictors split the classes, so no finite estimate exists.
    Separation,
    /// An iteration stopped before it reached its answer.
    NotConverged,
    /// A column or response has the wrong type for its use.
    WrongType,
    /// No column has the given name.
    UnknownColumn,
    /// A label or level was absent from training.
    UnseenLevel,
    /// A formula or file is malformed.
    Syntax,
    /// A file can be read in more than one way.
    Ambiguous,
    /// The input is past a stated limit.
    LimitExceeded,
    /// A file could not be read or written.
    Io,
    /// The caller cancelled the run.
    Cancelled,
}

/// Where an [`Error`] arose. Lines count from 1; indices count from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file.
    pub file: Option<PathBuf>,
    /// The line of the file.
    pub line: Option<usize>,
    /// The index of the fold. Messages number folds from 1.
    pub fold: Option<usize>,
    /// The index of the row in the caller's data.
    pub row: Option<usize>,
    /// The index of the column.
    pub column: Option<usize>,
    /// The name of the column.
    pub column_name: Option<String>,
    /// Anything else that locates the fault, such as an argument or a training size.
    pub context: Option<String>,
}

impl Error {
    /// An error that states a `problem` and its `remedy`, both as lower-case clauses.
    pub fn new(kind: ErrorKind, problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            problem: problem.into(),
            remedy: remedy.into(),
            place: Place::default(),
        }))
    }

    /// A failure to read or write `path`.
    pub fn io(path: &Path, cause: &std::io::Error) -> Self {
        let remedy = "check the path and its permissions";
        Self::new(ErrorKind::Io, cause.to_string(), remedy).in_file(path)
    }

    /// The sort of error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without the place.
    pub fn problem(&self) -> &str {
        &self.0.problem
    }

    /// What to do about it.
    pub fn remedy(&self) -> &str {
        &self.0.remedy
    }

    /// Where it went wrong.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// The row and column indices, where both are known.
    pub fn cell(&self) -> Option<(usize, usize)> {
        self.0.place.row.zip(self.0.place.column)
    }

    /// Replaces the remedy, for a caller that knows a better one.
    pub fn with_remedy(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy = remedy.into();
        self
    }

    /// Names the file.
    pub fn in_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.place.file = Some(path.into());
        self
    }

    /// Names the line of the file, which the message then gives instead of the row index.
    pub fn at_line(mut self, line: usize) -> Self {
        self.0.place.line = Some(line);
        self
    }

    /// Names the fold by its index.
    pub fn in_fold(mut self, fold: usize) -> Self {
        self.0.place.fold = Some(fold);
        self
    }

    /// Names the row by its index.
    pub fn at_row(mut self, row: usize) -> Self {
        self.0.place.row = Some(row);
        self
    }

    /// Names the column by its index.
    pub fn at_column(mut self, column: usize) -> Self {
        self.0.place.column = Some(column);
        self
    }

    /// Names the row and the column by their indices.
    pub fn at_cell(self, row: usize, column: usize) -> Self {
        self.at_row(row).at_column(column)
    }

    /// Names the column, which the message then gives instead of its index.
    pub fn in_column(mut self, name: impl Into<String>) -> Self {
        self.0.place.column_name = Some(name.into());
        self
    }

    /// Adds an outer piece of context, such as "training size 40".
    pub fn within(mut self, context: impl fmt::Display) -> Self {
        self.0.place.context = Some(match self.0.place.context.take() {
            Some(inner) => format!("{context}, {inner}"),
            None => context.to_string(),
        });
        self
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!("line {line}"));
        let name = self.column_name.as_ref().map(|name| format!("column `{name}`"));
        let parts = [
            self.file.as_ref().map(|file| file.display().to_string()),
            self.fold.map(|fold| format!("fold {}", fold + 1)),
            self.context.clone(),
            line.or(self.row.map(|row| format!("row index {row}"))),
            name.or(self.column.map(|column| format!("column index {column}"))),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.place != Place::default() {
            write!(f, "{}: ", self.0.place)?;
        }
        write!(f, "{}; {}", self.0.problem, self.0.remedy)
    }
}

// `main` and `unwrap` print this form, so it is the sentence too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({:?})", self.0.kind)
    }
}

impl std::error::Error for Error {}
