use devicertl::memory::size_class::{
    MIN_BLOCK_SIZE, PAGE_UNITS, Placement, SizeClass, count_units,
};

/// Every multiple of the smallest block up to 4 MiB, past which blocks are whole pages.
fn list_sizes() -> impl Iterator<Item = usize> {
    (MIN_BLOCK_SIZE..=4 << 20).step_by(MIN_BLOCK_SIZE)
}

#[test]
fn equal_blocks_use_more_than_nine_tenths_of_their_pages() {
    for size in list_sizes() {
        let units = count_units(size);
        let units_per_block = match SizeClass::new(units).placement() {
            Placement::InPage => f64::from(PAGE_UNITS) / f64::from(PAGE_UNITS / units),
            Placement::Tiled | Placement::WholePages => f64::from(units),
        };
        let utilization = size as f64 / (units_per_block * MIN_BLOCK_SIZE as f64);
        assert!((0.91..=1.0).contains(&utilization), "{size}: {utilization}");
    }
}

#[test]
fn a_class_gives_back_its_size_and_keeps_the_alignment() {
    for size in list_sizes() {
        let (units, requested) = (count_units(size), (size / MIN_BLOCK_SIZE) as u32);
        let class = SizeClass::new(units);
        assert!(
            units.trailing_zeros() >= requested.trailing_zeros(),
            "{size}"
        );
        assert!(
            class == SizeClass::WHOLE_PAGES
                || (class.units() == units && class.0 < SizeClass::WHOLE_PAGES.0),
            "{size}"
        );
        assert_eq!(count_units(size - MIN_BLOCK_SIZE + 1), units);
    }
}
