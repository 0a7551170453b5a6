//! Class labels of any plain type, and their codes.

use std::cmp::Ordering;
use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Result, bulk, require};

/// A class label whose type is known only at run time, as in a table's column.
#[derive(Clone, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Label {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Number(f64),
    /// Text.
    Text(String),
}

/// The classes of a response, sorted. A class's code is its position here.
pub type Classes = Arc<[Label]>;

impl Label {
    /// A number as a label: [`Integer`](Self::Integer) where it is whole.
    pub fn number(value: f64) -> Self {
        let whole = value.fract() == 0.0 && value.abs() < 2f64.powi(53);
        if whole { Self::Integer(value as i64) } else { Self::Number(value) }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}

/// A type that can name classes: strings, integers, booleans and floats.
pub trait LabelType: Clone + Send + Sync {
    /// The same label, with its type known at run time.
    fn to_label(&self) -> Label;

    /// The value as a number, unless it is text.
    fn to_number(&self) -> Option<f64>;

    /// A cheap value that is equal exactly when the labels are.
    fn key(&self) -> impl Hash + Eq + '_;

    /// The value, if it is a whole number from 0 to 255 or a boolean. These need no hashing.
    fn small_number(&self) -> Option<u8>;

    /// The value, if it is a string.
    fn as_text(&self) -> Option<&str>;

    /// The order of classes: numbers by value, text by code point.
    fn order(&self, other: &Self) -> Ordering {
        if let Some((ours, theirs)) = self.as_text().zip(other.as_text()) {
            return ours.cmp(theirs);
        }
        match (self.to_number(), other.to_number()) {
            (Some(a), Some(b)) if a != b => a.total_cmp(&b),
            _ => self.to_label().partial_cmp(&other.to_label()).unwrap_or(Ordering::Equal),
        }
    }
}

macro_rules! label_types {
    ($($type:ty),* => |$value:ident| $label:expr, $number:expr, $key:expr, $small:expr, $text:expr) => {$(
        impl LabelType for $type {
            fn to_label(&self) -> Label {
                let $value = self;
                $label
            }

            #[inline]
            fn to_number(&self) -> Option<f64> {
                let $value = self;
                $number
            }

            #[inline]
            fn key(&self) -> impl Hash + Eq + '_ {
                let $value = self;
                $key
            }

            #[inline]
            fn small_number(&self) -> Option<u8> {
                let $value = self;
                $small
            }

            #[inline]
            fn as_text(&self) -> Option<&str> {
                let $value = self;
                $text
            }
        }
    )*};
}

label_types!(bool => |_v| Label::Bool(*_v), Some(f64::from(*_v)), *_v, Some(u8::from(*_v)), None);
label_types!(char => |_v| Label::Text(_v.to_string()), None, _v, None, None);
label_types!(String, &str => |_v| Label::Text(_v.to_string()), None, _v, None, Some(_v));
label_types!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => |_v|
    i64::try_from(*_v as i128).map_or_else(|_| Label::Text(_v.to_string()), Label::Integer),
    Some(*_v as f64), *_v, u8::try_from(*_v as i128).ok(), None);
// Adding zero turns -0 into 0.
label_types!(f64 => |_v| Label::number(*_v), Some(*_v), (_v + 0.0).to_bits(),
    Some(*_v as u8).filter(|&small| *_v == small.into()), None);
label_types!(f32 => |_v| Label::number(f64::from(*_v)), Some(f64::from(*_v)), (_v + 0.0).to_bits(),
    Some(*_v as u8).filter(|&small| *_v == small.into()), None);
label_types!(Label => |v| v.clone(),
match v {
    Label::Bool(value) => value.to_number(),
    Label::Integer(value) => value.to_number(),
    Label::Number(value) => Some(*value),
    Label::Text(_) => None,
},
match v {
    Label::Bool(value) => (0, u64::from(*value), ""),
    Label::Integer(value) => (1, *value as u64, ""),
    Label::Number(value) => (2, value.to_bits(), ""),
    Label::Text(value) => (3, 0, value.as_str()),
},
    if let Label::Integer(value) = v { value.small_number() } else { None },
    if let Label::Text(text) = v { Some(text) } else { None });

/// The distinct `labels`, sorted, and the position among them of each label.
///
/// ```
/// let (classes, codes) = fitcheck_core::data::encode_labels(&[10, 2, 10, 1])?;
/// assert_eq!((classes, codes), (vec![1, 2, 10], vec![2, 1, 2, 0]));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn encode_labels<'a, L: LabelType + 'a>(
    labels: impl IntoIterator<Item = &'a L>,
) -> Result<(Vec<L>, Vec<u32>)> {
    let labels = labels.into_iter();
    let mut codes = bulk::room(labels.size_hint().0);
    let mut seen = FxHashMap::default();
    let mut distinct: Vec<&L> = Vec::new();
    for (row, label) in labels.enumerate() {
        if let Some(&code) = seen.get(&label.key()) {
            codes.push(code);
            continue;
        }
        if let Some(value) = label.to_number().filter(|value| !value.is_finite()) {
            return Err(require::not_finite(value).at_row(row).within("the labels"));
        }
        codes.push(distinct.len() as u32);
        seen.insert(label.key(), distinct.len() as u32);
        distinct.push(label);
    }
    let mut order: Vec<usize> = (0..distinct.len()).collect();
    order.sort_by(|&a, &b| distinct[a].order(distinct[b]));
    let mut ranks = vec![0; order.len()];
    for (rank, &first_seen) in order.iter().enumerate() {
        ranks[first_seen] = rank as u32;
    }
    if !ranks.is_sorted() {
        codes.iter_mut().for_each(|code| *code = ranks[*code as usize]);
    }
    Ok((order.into_iter().map(|index| distinct[index].clone()).collect(), codes))
}

/// [`encode_labels`] without hashing and in parallel, if every label is a small number.
pub(super) fn encode_small_labels<L: LabelType>(labels: &[L]) -> Option<(Vec<L>, Vec<u32>)> {
    let examples = labels.par_chunks(4 * bulk::TASK).map(|part| {
        let mut examples = [None; 256];
        for label in part {
            examples[usize::from(label.small_number()?)] = Some(label);
        }
        Some(examples)
    });
    let examples = examples.collect::<Option<Vec<_>>>()?;
    let (mut classes, mut codes) = (Vec::new(), [0; 256]);
    for (number, code) in codes.iter_mut().enumerate() {
        *code = classes.len() as u32;
        classes.extend(examples.iter().find_map(|part| part[number]).cloned());
    }
    // Labels that count up from 0 are their own codes, and that copy vectorises.
    let number = |label: &L| label.small_number().unwrap_or(0);
    let codes = match classes.last().is_some_and(|last| usize::from(number(last)) < classes.len()) {
        true => bulk::mapped(labels, |label| number(label).into()),
        false => bulk::mapped(labels, |label| codes[usize::from(number(label))]),
    };
    Some((classes, codes))
}
