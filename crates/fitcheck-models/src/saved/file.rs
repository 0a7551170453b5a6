//! Version 1 of the file format. docs/saved-models.md describes it.

use std::path::Path;

use fitcheck_core::data::LabelType;
use fitcheck_core::matrix::{LinearForm, Relation};
use fitcheck_core::output::{printable, write_file};
use fitcheck_core::{Error, ErrorKind, Label, Result};
use fitcheck_formula::Schema;
use ndarray::{Array2, aview1, s};
use serde::{Deserialize, Serialize};

use super::{Basis, ModelKind, SavedModel, Uncertainty};

const FORMAT: &str = "fitcheck-model";
const VERSION: u64 = 1;
const RESTORE: &str = "restore the file, or fit and save the model again";

/// What every version starts with. It is read first, since the rest depends on it.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: String,
    version: u64,
    kind: ModelKind,
    schema: Schema,
    classes: Vec<Label>,
    /// These follow from the schema. They are saved to be read by people, and checked.
    columns: Vec<String>,
    dropped_rows: usize,
    aliased: Vec<Alias>,
    centre: Vec<f64>,
    scores: Vec<Score>,
    uncertainty: Option<Spread>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Alias {
    name: String,
    constant: f64,
    factors: Vec<(usize, f64)>,
    tolerance: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Score {
    level: f64,
    slopes: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Spread {
    sigma: Option<f64>,
    df: Option<usize>,
    weights: Option<String>,
    constant: f64,
    centre: Vec<f64>,
    /// Each column of the triangular matrix, down to its diagonal.
    whitener: Vec<Vec<f64>>,
}

impl SavedModel {
    /// Writes the model as JSON, under a temporary name that is then renamed.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_file(path.as_ref(), |file| writeln!(file, "{}", self.to_json()))
    }

    /// Reads a file that [`save`](Self::save) wrote, in this release or an earlier one.
    ///
    /// A file that is cut short, inconsistent or of a newer format is an error that says so.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(|cause| Error::io(path, &cause))?;
        Self::from_json(bytes).map_err(|error| error.in_file(path))
    }

    /// The text that [`save`](Self::save) writes.
    pub fn to_json(&self) -> String {
        let scores = self.form.levels().iter().zip(self.form.slopes().rows());
        let file = File {
            format: FORMAT.into(),
            version: VERSION,
            kind: self.kind,
            schema: self.schema.clone(),
            classes: self.classes.to_vec(),
            columns: self.schema.column_names().to_vec(),
            dropped_rows: self.dropped_rows,
            aliased: self.aliased.iter().cloned().map(Alias::of).collect(),
            centre: self.form.centre().to_vec(),
            scores: scores
                .map(|(&level, slopes)| Score { level, slopes: slopes.to_vec() })
                .collect(),
            uncertainty: self.uncertainty.as_ref().map(Spread::of),
        };
        serde_json::to_string_pretty(&file).expect("every key is a string")
    }

    /// Like [`load`](Self::load), from the file's contents.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self> {
        let json = json.as_ref();
        // Some editors add a byte-order mark.
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        let is_object = json.trim_ascii_start().starts_with(b"{");
        match serde_json::from_slice::<Header>(json) {
            Ok(header) if header.format == FORMAT && header.version == VERSION => {
                serde_json::from_slice::<File>(json).map_err(|cause| damaged(&cause))?.into_model()
            }
            Ok(Header { format, version }) if format == FORMAT && version > VERSION => {
                let problem = format!(
                    "the model is in format {version}, and this release reads up to {VERSION}"
                );
                Err(Error::new(ErrorKind::LimitExceeded, problem, "upgrade fitcheck"))
            }
            // serde_json takes a number that is cut short for a malformed one.
            Err(cause)
                if cause.is_eof() || (is_object && !json.trim_ascii_end().ends_with(b"}")) =>
            {
                Err(Error::new(ErrorKind::Syntax, "the saved model is cut short", RESTORE))
            }
            Err(cause) if cause.is_syntax() && is_object => Err(damaged(&cause)),
            _ => {
                let remedy = "give a file that fitcheck saved";
                Err(Error::new(ErrorKind::Syntax, "this is not a saved fitcheck model", remedy))
            }
        }
    }
}

fn damaged(cause: &serde_json::Error) -> Error {
    let problem = format!("the saved model is damaged ({})", printable(&cause.to_string()));
    Error::new(ErrorKind::Syntax, problem, RESTORE)
}

/// Refuses a file whose part `what` does not fit the rest.
fn check(what: &str, fits: bool) -> Result<()> {
    let problem =
        || format!("the saved model is inconsistent: its `{what}` cannot go with the rest");
    if fits { Ok(()) } else { Err(Error::new(ErrorKind::InvalidValue, problem(), RESTORE)) }
}

impl File {
    fn into_model(self) -> Result<SavedModel> {
        let Self {
            kind,
            schema,
            classes,
            columns,
            dropped_rows,
            aliased,
            centre,
            scores,
            uncertainty,
            ..
        } = self;
        let (has_classes, has_inference) = match kind {
            ModelKind::Lm => (classes.is_empty(), true),
            ModelKind::Logit => (classes.len() == 2, true),
            ModelKind::Linear => (classes.is_empty(), false),
            ModelKind::Logistic => (classes.len() >= 2, false),
        };
        let width = columns.len();
        check("columns", columns == schema.column_names())?;
        check("classes", has_classes && classes.is_sorted_by(|a, b| a.order(b).is_lt()))?;
        check("centre", centre.len() == width)?;
        check("scores", scores.len() == classes.len().max(2) - 1)?;
        check("slopes", scores.iter().all(|score| score.slopes.len() == width))?;
        check("uncertainty", uncertainty.is_some() == has_inference)?;
        check("schema", has_inference || !schema.has_offset())?;

        let slopes = Array2::from_shape_fn((scores.len(), width), |(i, j)| scores[i].slopes[j]);
        let levels = scores.iter().map(|score| score.level).collect();
        Ok(SavedModel {
            form: LinearForm::new(centre.into(), slopes, levels)?,
            uncertainty: uncertainty.map(|spread| spread.checked(kind, width)).transpose()?,
            classes: classes.into(),
            kind,
            schema,
            aliased: aliased
                .into_iter()
                .map(|alias| alias.checked(width))
                .collect::<Result<_>>()?,
            dropped_rows,
        })
    }
}

impl Alias {
    fn of((name, Relation { constant, factors, tolerance }): (String, Relation)) -> Self {
        Self { name, constant, factors, tolerance }
    }

    fn checked(self, width: usize) -> Result<(String, Relation)> {
        let Self { name, constant, factors, tolerance } = self;
        check("factors", factors.iter().all(|&(column, _)| column < width))?;
        check("tolerance", tolerance >= 0.0)?;
        Ok((name, Relation { constant, factors, tolerance }))
    }
}

impl Spread {
    fn of(Uncertainty { basis, sigma, df, weights }: &Uncertainty) -> Self {
        let column = |j: usize| basis.whitener.slice(s![..=j, j]).to_vec();
        Self {
            sigma: (!sigma.is_nan()).then_some(*sigma),
            df: *df,
            weights: weights.clone(),
            constant: basis.constant,
            centre: basis.centre.to_vec(),
            whitener: (0..basis.centre.len()).map(column).collect(),
        }
    }

    fn checked(self, kind: ModelKind, width: usize) -> Result<Uncertainty> {
        let Self { sigma, df, weights, constant, centre, whitener: columns } = self;
        check("df", df.is_some() == (kind == ModelKind::Lm))?;
        check(
            "sigma",
            match df {
                None => sigma == Some(1.0),
                Some(0) => sigma.is_none(),
                Some(_) => sigma >= Some(0.0),
            },
        )?;
        check("constant", constant >= 0.0)?;
        check("centre", centre.len() == width)?;
        check("whitener", columns.iter().map(Vec::len).eq(1..=width))?;

        let mut whitener = Array2::zeros((width, width));
        for (j, column) in columns.iter().enumerate() {
            whitener.slice_mut(s![..=j, j]).assign(&aview1(column));
        }
        let basis = Basis { constant, centre: centre.into(), whitener };
        Ok(Uncertainty { basis, sigma: sigma.unwrap_or(f64::NAN), df, weights })
    }
}
