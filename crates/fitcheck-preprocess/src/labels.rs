//! Class labels to whole numbers and back.

use fitcheck_core::data::LabelType;
use fitcheck_core::output::listing;
use fitcheck_core::{Error, ErrorKind, Response, Result, Target, Task, require};
use serde::{Deserialize, Serialize};

/// Numbers the sorted classes from 0.
///
/// Classifiers take labels as they are, so this is needed only where the codes themselves are.
///
/// ```
/// use fitcheck_preprocess::LabelEncoder;
///
/// let (encoder, codes) = LabelEncoder::fit_transform(&["M", "B", "M"])?;
/// assert_eq!(codes, [1, 0, 1]);
/// assert_eq!(encoder.inverse_transform(&[0])?, ["B"]);
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LabelEncoder<L> {
    classes: Vec<L>,
}

impl<L: LabelType> LabelEncoder<L> {
    /// Learns the classes of `labels`: a slice, a vector, an array or a table's column.
    pub fn fit<Y: Response<(), Label = L> + ?Sized>(labels: &Y) -> Result<Self> {
        Ok(Self::fit_transform(labels)?.0)
    }

    /// Learns the classes of `labels`, and gives the code of each.
    pub fn fit_transform<Y: Response<(), Label = L> + ?Sized>(
        labels: &Y,
    ) -> Result<(Self, Vec<usize>)> {
        let (classes, codes) = encode(labels)?;
        require::at_least("the list of labels", codes.len(), 1)?;
        Ok((Self { classes }, codes))
    }

    /// The classes, sorted: numbers by value, text by code point.
    pub fn classes(&self) -> &[L] {
        &self.classes
    }

    /// The code of each label. One that fitting did not see is an error.
    pub fn transform<Y: Response<(), Label = L> + ?Sized>(&self, labels: &Y) -> Result<Vec<usize>> {
        let (seen, codes) = encode(labels)?;
        let find = |label: &L| self.classes.binary_search_by(|class| class.order(label)).ok();
        let known: Vec<_> = seen.iter().map(find).collect();
        let recode = |(row, code): (usize, usize)| {
            known[code].ok_or_else(|| {
                let classes: Vec<_> = self.classes.iter().map(L::to_label).collect();
                let problem = format!(
                    "the label {:?} was absent from training",
                    seen[code].to_label().to_string()
                );
                let remedy =
                    format!("use one of {}, or fit again with it included", listing(&classes));
                Error::new(ErrorKind::UnseenLevel, problem, remedy).at_row(row)
            })
        };
        codes.into_iter().enumerate().map(recode).collect()
    }

    /// The label of each code.
    pub fn inverse_transform(&self, codes: &[usize]) -> Result<Vec<L>> {
        let decode = |(row, &code): (usize, &usize)| {
            self.classes.get(code).cloned().ok_or_else(|| {
                let remedy = format!("give a code below {}", self.classes.len());
                Error::new(ErrorKind::InvalidValue, format!("no class has code {code}"), remedy)
                    .at_row(row)
            })
        };
        codes.iter().enumerate().map(decode).collect()
    }
}

fn encode<Y: Response<()> + ?Sized>(labels: &Y) -> Result<(Vec<Y::Label>, Vec<usize>)> {
    let (target, classes) = labels.encode(&(), Task::Classification)?;
    let codes = target.codes()?;
    if let Some(row) = codes.iter().position(|&code| code == Target::MISSING) {
        return Err(
            Error::new(ErrorKind::NotFinite, "the label is missing", "drop the row").at_row(row)
        );
    }
    Ok((classes, codes.iter().map(|&code| code as usize).collect()))
}
