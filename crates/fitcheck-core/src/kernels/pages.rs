//! A hint to the operating system about a large buffer.

/// Asks Linux to back `buffer`, not yet written, with huge pages. Elsewhere it does nothing.
#[cfg_attr(target_os = "linux", expect(unsafe_code))]
pub(crate) fn prefer_huge_pages(_buffer: &mut [f64]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let skipped = _buffer.as_ptr().addr().wrapping_neg() % HUGE_PAGE / size_of::<f64>();
        let aligned = _buffer.get_mut(skipped..).unwrap_or_default();
        let bytes = size_of_val(aligned) / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            // SAFETY: the range lies in memory that we hold, and this advice changes no contents.
            unsafe { libc::madvise(aligned.as_mut_ptr().cast(), bytes, libc::MADV_HUGEPAGE) };
        }
    }
}
