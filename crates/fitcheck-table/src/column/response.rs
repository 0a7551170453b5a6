//! A column as the response of a fit.

use fitcheck_core::data::{LabelType, encode_labels};
use fitcheck_core::output::printable;
use fitcheck_core::{Label, Response, Result, Target, Task, require};

use super::{Column, Values};

impl<D: ?Sized> Response<D> for Column {
    type Label = Label;

    fn encode(&self, _: &D, task: Task) -> Result<(Target, Vec<Label>)> {
        if let Values::Numbers(numbers) = self.values()
            && let Some(row) = numbers.iter().position(|value| value.is_infinite())
        {
            return Err(require::not_finite(numbers[row])
                .at_row(row)
                .in_column(printable(self.name())));
        }
        if task == Task::Regression {
            let remedy = "use a classifier, or a column of numbers as the response";
            let numbers = self.to_numbers().map_err(|error| error.with_remedy(remedy))?;
            return Ok((Target::Numbers(numbers), Vec::new()));
        }
        let (labels, codes) = match self.values() {
            Values::Numbers(numbers) if !self.has_missing() => {
                let (target, labels) = numbers.encode(&(), task)?;
                return Ok((target, labels.iter().map(LabelType::to_label).collect()));
            }
            Values::Numbers(numbers) => {
                classes(numbers.iter().map(|value| (!value.is_nan()).then_some(value)))?
            }
            Values::Booleans(booleans) => classes(booleans.iter().map(Option::as_ref))?,
            Values::Text { codes, levels } => {
                (levels.iter().cloned().map(Label::Text).collect(), codes.to_vec())
            }
        };
        Ok((Target::Classes { codes, classes: labels.as_slice().into() }, labels))
    }
}

fn classes<'a, L: LabelType + 'a>(
    cells: impl Iterator<Item = Option<&'a L>> + Clone,
) -> Result<(Vec<Label>, Vec<u32>)> {
    let (labels, present) = encode_labels(cells.clone().flatten())?;
    let mut present = present.into_iter();
    let codes = cells.map(|cell| cell.and_then(|_| present.next()).unwrap_or(Target::MISSING));
    Ok((labels.iter().map(L::to_label).collect(), codes.collect()))
}
