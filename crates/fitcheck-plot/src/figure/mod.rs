//! What to draw: figures and their layers.

mod color;
mod font;
mod layer;
mod marks;
mod number;
mod style;

use std::fmt::Display;

use fitcheck_core::{Error, Result};

pub use self::{color::Color, font::Font, layer::Layer, number::Number};
pub(crate) use self::{
    color::Ramp,
    font::displayable,
    marks::{Geometry, Marks},
};

/// A picture: layers on two axes, or a grid of such panels.
///
/// Building one never fails. Whatever is wrong with it is reported by [`save`](Self::save),
/// [`to_svg`](Self::to_svg) or [`to_png`](Self::to_png).
#[derive(Clone, Debug, Default)]
#[must_use = "a figure is not drawn until it is saved"]
pub struct Figure {
    pub(crate) title: String,
    pub(crate) subtitle: String,
    pub(crate) notes: Vec<String>,
    pub(crate) size: Option<(u32, u32)>,
    pub(crate) font: Font,
    /// The x axis, then the y axis.
    pub(crate) axes: [Axis; 2],
    pub(crate) layers: Vec<Layer>,
    pub(crate) panels: Vec<Figure>,
    pub(crate) columns: usize,
    pub(crate) color_label: Option<String>,
    pub(crate) fault: Option<Error>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Axis {
    pub(crate) label: String,
    pub(crate) log: bool,
    pub(crate) limits: Option<(f64, f64)>,
    pub(crate) categories: Vec<String>,
}

impl Figure {
    /// A figure with nothing on it yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A grid of figures, filled row by row. Layers and axis settings added later go to each.
    ///
    /// ```
    /// use fitcheck_plot::prelude::*;
    ///
    /// let power = |p: i32| Figure::new().with(Layer::line(0..9, (0..9).map(|x| f64::from(x).powi(p))));
    /// let both = Figure::panels([power(2).title("Square"), power(3).title("Cube")], 2);
    /// assert!(both.x_label("side").to_svg()?.contains("Cube"));
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn panels(figures: impl IntoIterator<Item = Figure>, columns: usize) -> Self {
        let panels: Vec<_> = figures.into_iter().collect();
        Self { columns: columns.min(panels.len()), panels, ..Self::default() }
    }

    /// Named series against their positions from 0, such as a series and its smoothing.
    pub fn series(
        series: impl IntoIterator<Item = (impl Display, impl IntoIterator<Item: Number>)>,
    ) -> Self {
        series.into_iter().fold(Self::new().x_label("Index"), |figure, (name, values)| {
            let values = number::numbers(values);
            figure.with(Layer::line(0..values.len(), values).name(name))
        })
    }

    /// The figure that `build` makes, or one that gives its error when it is drawn.
    pub(crate) fn attempt(build: impl FnOnce() -> Result<Self>) -> Self {
        build().unwrap_or_else(|error| Self { fault: Some(error), ..Self::default() })
    }

    /// Adds a layer. Areas go at the back and labels at the front, whatever the order of adding.
    pub fn with(mut self, mut layer: Layer) -> Self {
        if !self.panels.is_empty() {
            self.panels = self.panels.into_iter().map(|panel| panel.with(layer.clone())).collect();
            return self;
        }
        for axis in 0..2 {
            self.axes[axis].adopt(&mut layer, axis);
        }
        self.layers.extend(layer.split());
        self
    }

    /// Sets the title.
    pub fn title(self, title: impl Display) -> Self {
        Self { title: title.to_string(), ..self }
    }

    /// Sets the line under the title.
    pub fn subtitle(self, subtitle: impl Display) -> Self {
        Self { subtitle: subtitle.to_string(), ..self }
    }

    /// Adds a line of small print under the figure.
    pub fn note(mut self, note: impl Display) -> Self {
        self.notes.push(note.to_string());
        self
    }

    /// Sets the label of the x axis.
    pub fn x_label(self, label: impl Display) -> Self {
        self.with_axis(0, &|axis| axis.label = label.to_string())
    }

    /// Sets the label of the y axis.
    pub fn y_label(self, label: impl Display) -> Self {
        self.with_axis(1, &|axis| axis.label = label.to_string())
    }

    /// Sets the labels of both axes.
    pub fn axis_labels(self, x: impl Display, y: impl Display) -> Self {
        self.x_label(x).y_label(y)
    }

    /// Sets the label of the colour bar.
    pub fn color_label(self, label: impl Display) -> Self {
        Self { color_label: Some(label.to_string()), ..self }
    }

    /// Shows the x axis from `left` to `right`, which may descend. Marks outside are clipped.
    pub fn x_limits(self, left: f64, right: f64) -> Self {
        self.with_axis(0, &|axis| axis.limits = Some((left, right)))
    }

    /// Shows the y axis from `bottom` to `top`, which may descend. Marks outside are clipped.
    pub fn y_limits(self, bottom: f64, top: f64) -> Self {
        self.with_axis(1, &|axis| axis.limits = Some((bottom, top)))
    }

    /// Makes the x axis logarithmic.
    pub fn x_log(self) -> Self {
        self.with_axis(0, &|axis| axis.log = true)
    }

    /// Makes the y axis logarithmic.
    pub fn y_log(self) -> Self {
        self.with_axis(1, &|axis| axis.log = true)
    }

    /// Sets the size in CSS pixels. A PNG has two dots to the pixel, for sharp text.
    ///
    /// The default is 640 by 440, with the height following the number of named rows or panels.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some((width, height)), ..self }
    }

    /// Sets the typeface of the whole figure.
    pub fn font(self, font: Font) -> Self {
        Self { font, ..self }
    }

    fn with_axis(mut self, axis: usize, change: &dyn Fn(&mut Axis)) -> Self {
        change(&mut self.axes[axis]);
        self.panels = self.panels.into_iter().map(|panel| panel.with_axis(axis, change)).collect();
        self
    }
}

impl Axis {
    /// Takes over a layer's categories, and moves its marks to where this axis has their names.
    fn adopt(&mut self, layer: &mut Layer, axis: usize) {
        let names = std::mem::take(&mut layer.categories[axis]);
        if self.categories.is_empty() {
            self.categories = names;
        } else if !names.is_empty() && names != self.categories && layer.fault.is_none() {
            let known = self.categories.len();
            let (all, positions) = layer::positions(self.categories.iter().chain(&names));
            self.categories = all;
            for marks in &mut layer.marks {
                let (start, end) = match axis {
                    0 => (&mut marks.x, &mut marks.x_end),
                    _ => (&mut marks.y, &mut marks.y_end),
                };
                for (row, start) in start.iter_mut().enumerate() {
                    let old = start.midpoint(*end.get(row).unwrap_or(start)).round();
                    let shift = positions[known + old as usize] - old;
                    *start += shift;
                    end.get_mut(row).into_iter().for_each(|end| *end += shift);
                }
            }
        }
    }
}
