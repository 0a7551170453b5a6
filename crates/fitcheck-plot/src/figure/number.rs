//! Numbers of any primitive type as coordinates.

/// A primitive number or a reference to one, so that slices, arrays, ranges and iterators can all
/// be plotted as they are. `None` is a missing value.
pub trait Number {
    /// The nearest `f64`.
    fn to_f64(&self) -> f64;
}

macro_rules! numbers {
    ($($primitive:ty),*) => {$(
        impl Number for $primitive {
            fn to_f64(&self) -> f64 {
                *self as f64
            }
        }
    )*};
}

numbers!(f64, f32, usize, u64, u32, u16, u8, isize, i64, i32, i16, i8);

impl<T: Number> Number for &T {
    fn to_f64(&self) -> f64 {
        T::to_f64(self)
    }
}

impl<T: Number> Number for Option<T> {
    fn to_f64(&self) -> f64 {
        self.as_ref().map_or(f64::NAN, T::to_f64)
    }
}

pub(super) fn numbers(values: impl IntoIterator<Item: Number>) -> Vec<f64> {
    values.into_iter().map(|value| value.to_f64()).collect()
}
