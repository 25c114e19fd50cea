//! The public suffix list. `psl` is megabytes of inline code that the compiler copies into each module
//! that calls it, so only this one does.

/// The public suffix of `name`, such as `co.uk`. An ending that the list lacks is one too, but not `is_known`.
#[inline(never)]
pub fn public_suffix(name: &str) -> Option<psl::Suffix<'_>> {
    psl::suffix(name.as_bytes())
}

/// The public suffix of `name` with the label before it, such as `example.co.uk`.
#[inline(never)]
pub fn registrable_domain(name: &str) -> Option<&str> {
    psl::domain_str(name)
}
