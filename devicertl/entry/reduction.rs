//! Reductions.

use super::Location;
use crate::Gpu;
use core::ffi::c_void;
use devicertl::execution::mode;
use devicertl::reduction::across_teams::{RecordFn, ReductionBuffer};
use devicertl::reduction::across_threads::{List, ReduceData, ShuffleReduceFn};
use devicertl::reduction::array::RecordField;
use devicertl::reduction::shuffle::Control;
use devicertl::reduction::{across_teams, across_threads, array, shuffle};
use devicertl::sync::barrier::block_barrier;
use devicertl::{Axis, Target};

entry_points! {
    fn __kmpc_shuffle_int32(value: u32, control: i16, _width: i16) -> u32 { shuffle::fetch::<Gpu, _>(value, Control::from_bits(control)) }
    fn __kmpc_shuffle_int64(value: u64, control: i16, _width: i16) -> u64 { shuffle::fetch::<Gpu, _>(value, Control::from_bits(control)) }
    fn __kmpc_reduction_get_fixed_buffer() -> *mut c_void { mode::launch().reduction_buffer }
    fn __kmpc_nvptx_parallel_reduce_nowait_v2(
        _: Location, size: usize, list: List, exchange: ShuffleReduceFn, _copy_between_warps: *const c_void,
    ) -> i32 {
        across_threads::reduce::<Gpu>(ReduceData { list, size, exchange }).into()
    }
    fn __kmpc_nvptx_teams_reduce_nowait_v2(
        _: Location, buffer: *mut c_void, count: u32, size: usize, list: List, exchange: ShuffleReduceFn,
        _copy_between_warps: *const c_void, store: RecordFn, combine_into_record: RecordFn, load: RecordFn,
        combine_into_list: RecordFn,
    ) -> i32 {
        let records = ReductionBuffer { buffer, count, store, combine_into_record, load, combine_into_list };
        across_teams::reduce::<Gpu>(ReduceData { list, size, exchange }, records, Gpu::grid_size(Axis::X)).into()
    }
    fn __devicertl_active_teams_reduce(
        active_team_count: u32, buffer: *mut c_void, count: u32, size: usize, list: List, exchange: ShuffleReduceFn,
        store: RecordFn, combine_into_record: RecordFn, load: RecordFn, combine_into_list: RecordFn,
    ) -> i32 {
        let records = ReductionBuffer { buffer, count, store, combine_into_record, load, combine_into_list };
        let teams = Gpu::grid_size(Axis::X).min(active_team_count);
        (Gpu::block_id(Axis::X) < teams && across_teams::reduce::<Gpu>(ReduceData { list, size, exchange }, records, teams)).into()
    }

    fn __devicertl_fill_copy(copies: *mut u64, word_count: u32, pattern: u64) {
        array::for_each_element::<Gpu>(word_count, |index| *copies.add(index) = pattern);
        block_barrier::<Gpu>()
    }
    fn __devicertl_combine_copy(
        copy: *const u8, element_count: u32, element_size: u32, original: *mut u8, combine: unsafe extern "C" fn(*mut u8, *const u8),
    ) {
        block_barrier::<Gpu>();
        let size = element_size as usize;
        array::for_each_element::<Gpu>(element_count, |index| combine(original.add(index * size), copy.add(index * size)))
    }
    fn __devicertl_store_record(copies: *const c_void, element_count: u32, element_size: u32, offset: u32, record_size: u32) {
        let field = RecordField { element_count, offset, record_size };
        if element_size == 4 { field.store_sum::<Gpu, f32>(copies.cast()) } else { field.store_sum::<Gpu, f64>(copies.cast()) }
    }
    fn __devicertl_finish_team() -> bool { array::finish_team::<Gpu>() }
    fn __devicertl_add_records(original: *mut c_void, element_count: u32, element_size: u32, offset: u32, record_size: u32, is_final: bool) {
        let field = RecordField { element_count, offset, record_size };
        match element_size {
            _ if !is_final => {}
            4 => field.add_records::<Gpu, f32>(original.cast()),
            _ => field.add_records::<Gpu, f64>(original.cast()),
        }
    }
}
