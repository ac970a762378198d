//! Lane masks of both widths, against a list of lanes.

use devicertl::LaneMask;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn check<M: LaneMask>(wide: u64, width: u32) {
    let mask = M::narrow(wide);
    let lanes: Vec<u32> = (0..width).filter(|lane| wide >> lane & 1 == 1).collect();
    assert_eq!(mask.lanes().collect::<Vec<_>>(), lanes);
    assert_eq!(mask.count() as usize, lanes.len());
    for lane in 0..width {
        assert_eq!(
            mask.rank_of(lane) as usize,
            lanes.iter().filter(|&&other| other < lane).count()
        );
        assert_eq!(
            (mask & M::above(lane)).count() as usize,
            lanes.iter().filter(|&&other| other > lane).count()
        );
    }
    assert!(M::below(width) == !M::NONE && M::below(0) == M::NONE);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..Default::default() })]

    #[test]
    fn masks_agree_with_lists_of_lanes(bits: u64, thinning: u64, shift in 0..64_u32) {
        for wide in [bits, bits & thinning, bits << shift, 1 << shift] {
            check::<u32>(wide, 32);
            check::<u64>(wide, 64);
        }
    }
}
