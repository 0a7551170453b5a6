//! How a layer looks.

use std::collections::BTreeMap;
use std::fmt::Display;

use fitcheck_core::require;

use super::marks::select;
use super::number::{Number, numbers};
use super::{Color, Layer};

const MOST_GROUPS: usize = 1000;

/// Whatever is `None` is chosen when the figure is drawn.
#[derive(Clone, Debug, Default)]
pub(crate) struct Style {
    pub(crate) name: Option<String>,
    pub(crate) color: Option<Color>,
    pub(crate) opacity: Option<f64>,
    pub(crate) size: Option<f64>,
    pub(crate) dashed: bool,
    pub(crate) stepped: bool,
    pub(crate) backdrop: bool,
    /// A guide to the eye, which is grey and thin, and is no data by itself.
    pub(crate) reference: bool,
    /// The title of the colour bar.
    pub(crate) shade_title: String,
    /// The value that colours each row, or nothing.
    pub(crate) shades: Vec<f64>,
    /// Rows that the layer's constructor could not place.
    pub(crate) left_out: usize,
    /// The rows of the layer that this group was split from, so that all its groups look alike.
    pub(crate) ungrouped_rows: Option<usize>,
    groups: Vec<(String, Vec<usize>)>,
}

impl Layer {
    /// Lists the layer in the legend. Layers of one name share an entry and a colour.
    pub fn name(mut self, name: impl Display) -> Self {
        self.style.name = Some(name.to_string());
        self
    }

    /// Sets the colour, in place of the palette's next.
    pub fn color(mut self, color: Color) -> Self {
        self.style.color = Some(color);
        self
    }

    /// Colours each point, bar or straight line by a value, and adds a colour bar with a `title`.
    pub fn color_by(
        mut self,
        title: impl Display,
        values: impl IntoIterator<Item: Number>,
    ) -> Self {
        (self.style.shade_title, self.style.shades) = (title.to_string(), numbers(values));
        let count = self.style.shades.len();
        self.paired("the list of colour values", count)
    }

    /// Splits the rows by their label, each group with its own colour and entry in the legend.
    pub fn group_by(self, labels: impl IntoIterator<Item: Ord + Display>) -> Self {
        self.group_by_key(labels, |label| label.to_string())
    }

    pub(crate) fn group_by_key<G: Ord>(
        mut self,
        labels: impl IntoIterator<Item = G>,
        name: impl Fn(G) -> String,
    ) -> Self {
        let mut groups = BTreeMap::<G, Vec<usize>>::new();
        for (row, label) in labels.into_iter().enumerate() {
            groups.entry(label).or_default().push(row);
        }
        let (count, rows) = (groups.len(), groups.values().map(Vec::len).sum());
        self.style.groups = groups.into_iter().map(|(label, rows)| (name(label), rows)).collect();
        let wanted = format!("at most {MOST_GROUPS}, or use `color_by`");
        self.checked(require::setting("the number of groups", count, count <= MOST_GROUPS, &wanted))
            .paired("the list of groups", rows)
    }

    /// Sets the opacity, from 0 to 1.
    pub fn opacity(mut self, opacity: f64) -> Self {
        self.style.opacity = Some(opacity);
        self.checked(require::setting(
            "the opacity",
            opacity,
            (0.0..=1.0).contains(&opacity),
            "0 to 1",
        ))
    }

    /// Sets the radius of points and rings, or the width of lines, in pixels.
    pub fn size(mut self, pixels: f64) -> Self {
        self.style.size = Some(pixels);
        self.checked(require::setting(
            "the size of the marks",
            pixels,
            (0.5..=50.0).contains(&pixels),
            "0.5 to 50",
        ))
    }

    /// Draws lines in dashes.
    pub fn dashed(mut self) -> Self {
        self.style.dashed = true;
        self
    }

    /// Makes a line or a band hold each height until the next `x`.
    pub fn stepped(mut self) -> Self {
        self.style.stepped = true;
        self
    }

    /// Shows only what falls within the other layers' range, as suits contours and guides.
    pub fn backdrop(mut self) -> Self {
        (self.style.backdrop, self.style.reference) = (true, true);
        self
    }

    /// One layer for each group.
    pub(super) fn split(mut self) -> Vec<Self> {
        let groups = std::mem::take(&mut self.style.groups);
        if groups.is_empty() || self.fault.is_some() {
            return vec![self];
        }
        self.style.ungrouped_rows = Some(self.main().len());
        let shades = std::mem::take(&mut self.style.shades);
        let part = |(name, rows): (String, Vec<usize>)| Self {
            marks: self.marks.iter().map(|marks| marks.select(&rows)).collect(),
            categories: self.categories.clone(),
            style: Style { name: Some(name), shades: select(&shades, &rows), ..self.style.clone() },
            fault: None,
        };
        groups.into_iter().map(part).collect()
    }
}
