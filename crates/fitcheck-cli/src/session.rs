//! One run of a command, from reading its file to presenting its answer.

use std::cell::Cell;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use fitcheck::output::significant;
use fitcheck::prelude::*;
use fitcheck::{ErrorKind, Warning, WarningKind};
use serde_json::{Value, json};

use crate::flags::OutputFlags;
use crate::output::{self, Progress};

/// What messages call the file `-`.
const STANDARD_INPUT: &str = "standard input";

/// What is settled before the file is read.
pub(crate) struct Setup {
    pub(crate) reader: CsvReader,
    pub(crate) flags: OutputFlags,
    /// The columns that the command uses, unless it may use any.
    used: Option<HashSet<String>>,
    /// Further columns, which only go to the output.
    copied: Vec<String>,
    /// The formulas that are fitted, and the other columns that a row needs.
    fitted: Option<(Vec<Formula>, Vec<String>)>,
    reads: Vec<PathBuf>,
    writes: Vec<(&'static str, PathBuf)>,
}

/// The file as it was read, and the way out for what is made of it.
pub(crate) struct Session {
    pub(crate) table: Table,
    pub(crate) progress: Progress,
    flags: OutputFlags,
    /// The columns whose gaps can drop a row, unless any may.
    required: Option<HashSet<String>>,
    /// When reading began and when it ended.
    reading: [Instant; 2],
    has_warned: Cell<bool>,
}

/// A result in each of its forms. Only those that were asked for are made.
pub(crate) struct Answer<'a> {
    pub(crate) body: Body<'a>,
    /// An object, to which the warnings and timings are added.
    pub(crate) json: &'a dyn Fn() -> Value,
    /// A picture that discloses `warnings`.
    pub(crate) figure: &'a dyn Fn() -> Figure,
    pub(crate) warnings: &'a [Warning],
}

/// What goes to standard output without `--json`.
pub(crate) enum Body<'a> {
    /// A heading on the first line, and no warnings.
    Text(String),
    /// Text that has its own colours and warnings.
    Report(String),
    Csv(&'a Table),
    Nothing,
}

impl Setup {
    pub(crate) fn new(reader: CsvReader, flags: OutputFlags) -> Self {
        Self {
            reader,
            flags,
            used: None,
            copied: Vec::new(),
            fitted: None,
            reads: Vec::new(),
            writes: Vec::new(),
        }
    }

    /// Declares the only columns that are used, so that other numbers can be skipped, and a bad
    /// cell elsewhere is no obstacle.
    pub(crate) fn using(self, columns: impl IntoIterator<Item: ToString>) -> Self {
        Self { used: Some(columns.into_iter().map(|name| name.to_string()).collect()), ..self }
    }

    /// Declares columns that are copied to the output, besides those that are used.
    pub(crate) fn copying(self, columns: &[String]) -> Self {
        Self { copied: columns.into(), ..self }
    }

    /// Declares the columns of `formulas`, which impute as their fits will, and some `others`.
    pub(crate) fn fitting(
        self,
        formulas: impl IntoIterator<Item = Formula>,
        others: &[&Option<String>],
    ) -> Self {
        let formulas: Vec<_> = formulas.into_iter().collect();
        let others: Vec<_> = others.iter().copied().flatten().cloned().collect();
        let setup = match formulas.iter().map(Formula::named_columns).collect::<Option<Vec<_>>>() {
            Some(names) => {
                self.using(names.into_iter().flatten().chain(others.iter().map(String::as_str)))
            }
            None => self,
        };
        Self { fitted: Some((formulas, others)), ..setup }
    }

    /// Declares another file that is read, so that nothing is written over it.
    pub(crate) fn reading(mut self, path: &Path) -> Self {
        self.reads.push(path.into());
        self
    }

    /// Declares the file that `flag` writes, if it was given.
    pub(crate) fn writing(mut self, flag: &'static str, path: Option<&Path>) -> Self {
        self.writes.extend(path.map(|path| (flag, path.into())));
        self
    }

    /// Checks the paths, reads `file` (standard input for `-`), and does `work` on it.
    pub(crate) fn run<T>(self, file: &Path, work: impl FnOnce(&Session) -> Result<T>) -> Result<T> {
        let plot = self.flags.plot.clone();
        let Self { reader, flags, used, copied, fitted, reads, writes } =
            self.reading(file).writing("--plot", plot.as_deref());
        output::require_safe_paths(&reads, &writes)?;
        let only = used.as_ref().filter(|_| file.is_file() && !output::is_standard_input(file));
        let only = only.map(|used| reader.clone().only(used.iter().chain(&copied)));
        let reader = used.iter().fold(reader, CsvReader::strict_in);
        let (start, progress) = (Instant::now(), Progress::start("Reading"));
        let table = match output::is_standard_input(file) {
            true => reader.read_from(io::stdin()).map_err(|error| error.in_file(STANDARD_INPUT))?,
            // A name that is no column may be arithmetic, or needs the command's own message.
            false => match only.map(|only| only.read(file)) {
                Some(Err(error)) if error.kind() == ErrorKind::UnknownColumn => {
                    reader.read(file)?
                }
                table => table.unwrap_or_else(|| reader.read(file))?,
            },
        };
        progress.describe("Computing");
        let reading = [start, Instant::now()];
        let required = fitted.map(|(formulas, others)| {
            // A formula that does not suit the table is reported by its fit.
            let columns = formulas.iter().flat_map(|one| one.required_columns(&table)).flatten();
            columns.map(|column| column.name().to_owned()).chain(others).collect()
        });
        let required = required.or(used);
        let session =
            Session { table, progress, flags, required, reading, has_warned: false.into() };
        let outcome = work(&session).map_err(|error| session.fail(error))?;
        writes.iter().for_each(|(_, path)| output::report_written(path));
        Ok(outcome)
    }
}

impl Session {
    /// Gives an error its file and line, after the reader's warnings, which may explain it.
    fn fail(&self, mut error: Error) -> Error {
        self.progress.finish();
        for warning in self.table.warnings().iter().filter(|_| !self.has_warned.get()) {
            output::report_warning(&output::sentence(warning, &self.table));
        }
        let place = error.place();
        if self.table.row_count() == 0
            && !matches!(error.kind(), ErrorKind::Io | ErrorKind::UnknownColumn)
        {
            error = Error::new(
                ErrorKind::TooFewValues,
                "there are no rows below the header",
                "add some",
            );
        } else if place.row.is_none() && place.column_name.is_none() && place.line.is_none() {
            return error;
        }
        let error = self.table.locate(error);
        if error.place().file.is_some() { error } else { error.in_file(STANDARD_INPUT) }
    }

    /// Draws the picture, prints the result, and then its warnings and the reader's.
    pub(crate) fn present(&self, answer: Answer<'_>) -> Result<()> {
        let [start, read] = self.reading;
        let (read, compute) = ((read - start).as_secs_f64(), read.elapsed().as_secs_f64());
        let mut warnings = self.table.warnings().to_vec();
        warnings.retain(|warning| !answer.warnings.contains(warning));
        let of_reader = warnings.len();
        // A picture that fails must not cost the result.
        let drawn = self.flags.plot.iter().try_for_each(|path| {
            self.progress.describe("Drawing");
            (answer.figure)().disclosing(&warnings).save(path)
        });
        warnings.extend(answer.warnings.iter().map(|one| self.explained(one)));
        let mut sentences: Vec<_> =
            warnings.iter().map(|one| output::sentence(one, &self.table)).collect();
        self.progress.finish();

        let printed = match answer.body {
            _ if self.flags.json => {
                let mut object = (answer.json)();
                object["warnings"] = warnings.iter().map(|one| self.warning_json(one)).collect();
                if self.flags.timings {
                    object["seconds"] = json!({ "read": read, "compute": compute });
                }
                let mut out = io::BufWriter::new(io::stdout().lock());
                writeln!(out, "{object:#}").and_then(|()| out.flush())
            }
            Body::Text(text) => output::print_text(&text, &sentences),
            Body::Report(text) => {
                if output::streams_meet() {
                    sentences.truncate(of_reader);
                }
                output::print_text(&text, &sentences[..of_reader])
            }
            Body::Csv(table) => table.write_csv_to(io::stdout().lock()),
            Body::Nothing => Ok(()),
        };
        sentences.iter().for_each(|sentence| output::report_warning(sentence));
        self.has_warned.set(true);
        if self.flags.timings && !self.flags.json {
            let [read, compute] = [read, compute].map(|seconds| significant(seconds, 3));
            output::report(format_args!("Read in {read} s, computed in {compute} s"));
        }
        match printed {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::io(Path::new("standard output"), &cause)
                    .with_remedy("the result is incomplete"))
            }
            _ => drawn,
        }
    }

    /// `warning`, naming the columns at fault if it is about dropped rows.
    fn explained(&self, warning: &Warning) -> Warning {
        if warning.kind != WarningKind::DroppedRows || !warning.names.is_empty() {
            return warning.clone();
        }
        // A column that has gaps in rows that were kept was filled in, and is not the cause.
        let causes = self.table.columns().iter().filter(|column| {
            let dropped = warning.rows.iter().filter(|&&row| column.is_missing(row));
            let is_suspect = column.has_missing()
                && self.required.as_ref().is_none_or(|names| names.contains(column.name()));
            is_suspect && dropped.count() == column.missing_count()
        });
        warning.clone().with_names(causes.map(|column| column.name().into()).collect())
    }

    fn warning_json(&self, warning: &Warning) -> Value {
        let mut object = json!(warning);
        object["lines"] = warning.rows.iter().filter_map(|&row| self.table.line(row)).collect();
        object
    }
}
