//! Asking the memory for what will soon be read.

use std::ops::Range;

#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
pub(crate) fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint; it never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}

/// Asks the memory for `items`, which will soon be read. It changes nothing but the speed.
#[inline(always)]
pub fn prefetch_all<T>(items: &[T]) {
    for line in 0..=size_of_val(items) / 64 {
        prefetch(items.as_ptr().wrapping_byte_add(64 * line));
    }
}

/// Scattered rows that will be loaded next. Asking for a few at a time during a product lets the
/// memory work while the processor does.
#[derive(Default)]
pub(super) struct Upcoming {
    /// The address at which each starts.
    pub(super) starts: Vec<usize>,
    pub(super) columns: usize,
}

impl Upcoming {
    /// Asks for the rows at `positions`, as far as there are any.
    #[inline(always)]
    pub(super) fn request(&self, positions: Range<usize>) {
        for &start in self.starts.iter().take(positions.end).skip(positions.start) {
            prefetch_row(std::ptr::without_provenance(start), self.columns);
        }
    }
}

/// Asks for a row; the processor follows a long one by itself.
#[inline(always)]
pub(super) fn prefetch_row(start: *const f64, columns: usize) {
    (0..=columns.min(128) / 8).for_each(|line| prefetch(start.wrapping_add(8 * line)));
}
