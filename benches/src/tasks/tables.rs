//! Reading, writing and rearranging tables.

use fitcheck::prelude::*;

use super::{Answer, glimpse};
use crate::Inputs;

pub(crate) fn csv(inputs: &Inputs) -> Answer {
    let table = Table::read_csv(&inputs.file)?;
    Ok(table.numbers("y")?.iter().rev().take(5).copied().collect())
}

/// The same reading, against peers that must code the text as factors too.
pub(crate) use self::csv as csv_coded;

pub(crate) fn write_csv(inputs: &Inputs) -> Answer {
    let mut text = Vec::new();
    inputs.table.write_csv_to(&mut text).expect("memory takes any text");
    Ok(vec![text.len() as f64])
}

pub(crate) fn table_to_array(inputs: &Inputs) -> Answer {
    Ok(inputs.table.to_array()?.row(0).to_vec())
}

pub(crate) fn table_from_array(inputs: &Inputs) -> Answer {
    let names = (0..inputs.shape.columns).map(|column| format!("x{column}"));
    Ok(glimpse(Table::from_array(names, &inputs.x())?.numbers("x1")?))
}

pub(crate) fn filter_rows(inputs: &Inputs) -> Answer {
    Ok(glimpse(inputs.table.filter(inputs.y.iter().map(|&y| y > 0.0))?.numbers("y")?))
}

pub(crate) fn drop_missing(inputs: &Inputs) -> Answer {
    Ok(glimpse(inputs.table.drop_missing(..)?.numbers("y")?))
}
