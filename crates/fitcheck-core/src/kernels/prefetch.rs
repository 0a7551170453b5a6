//! Asking the memory for what will soon be read.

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
