use std::ops::Range;

use proptest::prelude::*;

use super::reach::Need;
use super::*;
use crate::border::Edge;
use crate::geom::{Span, X, Y};
use crate::layout::{Encoding, Layout, ROW_ALIGNMENT};

/// A job with nothing summed and no limit but the size of a texture.
fn job<'a>(output: Tiling, sources: &'a [Source]) -> Job<'a> {
    Job {
        output,
        region: Rect::whole(output.size),
        sources,
        sum: [1, 1],
        max_slice: [256, 1],
        cost: 1,
        max_work: u64::MAX,
        max_scratch: u64::MAX,
        scratch_per_element: 0,
        scratch_row_multiple: ROW_ALIGNMENT,
        max_columns: usize::MAX,
        split_borders: false,
        grain: [1, 1],
    }
}

fn floats(size: [usize; 2], channels: usize, limit: usize) -> Tiling {
    Tiling::new(size, Layout::packed(Encoding::F32, channels), limit)
}

/// The number of outputs for which something has to be gathered.
fn gathered(job: &Job<'_>, plan: &Plan) -> u64 {
    let mut outputs = 0;
    for &piece in &plan.pieces {
        let mut gathers = false;
        for source in job.sources {
            for &slice in &plan.slices {
                gathers |= source.reading(piece, slice).tile.is_none();
            }
        }
        if gathers {
            outputs += piece.area();
        }
    }
    outputs
}

/// A rectangle one row high.
fn row(columns: Range<usize>) -> Rect {
    Rect([Span::new(columns.start, columns.end), Span::new(0, 1)])
}

/// The input in the examples of `seam_cut` and `Source::reading`.
fn row_with_a_seam() -> Source {
    let tiling = floats([2000, 1], 1, 256);
    assert_eq!(tiling.tile[X], 1024);
    Source {
        tiling,
        footprint: Reach::window([5, 0]),
        edges: [Edge::Clamp; 2],
    }
}

#[test]
fn the_example_of_need() {
    let reach = Reach::along(X).scaled(2, 1).plus_sum(X).around(-1, 1);
    let need = reach.need(row(10..20), row(4..8));
    assert_eq!(need, Need { low: 23, high: 46 });
}

#[test]
fn the_example_of_reading() {
    let source = row_with_a_seam();
    let slice = row(0..1);
    let table = [
        (0..1016, -5..=1020, Some([0, 0]), 0..1024, 0, false),
        (1016..1024, 1011..=1028, None, 1008..1032, 8, true),
        (1032..2000, 1027..=2004, Some([1, 0]), 1024..2000, 8, false),
    ];
    for (columns, positions, tile, view, shift, inside) in table {
        let piece = row(columns);
        let need = source.footprint[X].need(piece, slice);
        assert_eq!(need.low..=need.high, positions);

        let reading = source.reading(piece, slice);
        assert_eq!(reading.tile, tile);
        assert_eq!(reading.views[X], View::of(row(view)[X]));
        assert_eq!(reading.shift[X], shift);
        assert_eq!(reading.inside[X], inside);
    }
}

#[test]
fn the_example_of_seam_cut() {
    let sources = [row_with_a_seam()];
    let job = job(sources[0].tiling, &sources);
    let plan = Plan::new(&job).unwrap();
    let expected = [0..1016, 1016..1024, 1024..1032, 1032..2000];
    assert_eq!(plan.pieces[..], expected.map(row));
    assert_eq!(gathered(&job, &plan), 16);
}

#[test]
fn the_example_of_slices() {
    let tiling = floats([700, 1], 1, 75);
    assert_eq!(tiling.tile[X], 300);
    let slices_for = |reach| {
        let sources = [Source {
            tiling,
            footprint: [reach, Reach::along(Y)],
            edges: [Edge::Clamp; 2],
        }];
        slices::slices(&Job {
            sum: [700, 1],
            max_slice: [256, 1],
            ..job(tiling, &sources)
        })
        .into_vec()
    };

    let product = [0..256, 256..300, 300..556, 556..600, 600..700];
    assert_eq!(slices_for(Reach::sum(X)), product.map(row));
    let filter = [0..148, 148..296, 296..444, 444..592, 592..700];
    assert_eq!(slices_for(Reach::along(X).plus_sum(X)), filter.map(row));
}

#[test]
fn only_strips_along_the_seams_are_gathered() {
    let tiling = floats([8192, 8192], 4, 4096);
    let sources = [Source {
        tiling,
        footprint: Reach::window([8, 8]),
        edges: [Edge::Clamp; 2],
    }];
    let job = job(tiling, &sources);
    let plan = Plan::new(&job).unwrap();
    // A strip 16 wide along each of the two seams, less the square where they cross.
    assert_eq!(gathered(&job, &plan), 2 * 16 * 8192 - 16 * 16);
}

#[test]
fn a_tiled_product_gathers_nothing() {
    let source = |size, footprint| Source {
        tiling: floats(size, 1, 64),
        footprint,
        edges: [Edge::Clamp; 2],
    };
    let sources = [
        source([700, 300], [Reach::sum(X), Reach::along(Y)]),
        source([500, 700], [Reach::along(X), Reach::sum(X)]),
    ];
    let job = Job {
        sum: [700, 1],
        ..job(floats([500, 300], 1, 64), &sources)
    };
    let plan = Plan::new(&job).unwrap();
    assert_eq!(plan.slices.len(), 11);
    assert_eq!(gathered(&job, &plan), 0);
}

#[test]
fn work_is_bounded() {
    let job = Job {
        sum: [1000, 1],
        max_work: 1 << 20,
        ..job(floats([999, 777], 1, 4096), &[])
    };
    let plan = Plan::new(&job).unwrap();
    assert!(plan.slices.iter().all(|slice| slice.area() <= 256));
    assert!(
        plan.pieces
            .iter()
            .all(|piece| piece.area() * 256 <= 1 << 20)
    );
}

#[test]
fn a_window_wider_than_a_texture_is_refused() {
    let tiling = floats([500, 500], 4, 64);
    let sources = [Source {
        tiling,
        footprint: Reach::window([40, 0]),
        edges: [Edge::Wrap; 2],
    }];
    let error = Plan::new(&job(tiling, &sources)).unwrap_err();
    assert_eq!(error.kind(), crate::ErrorKind::LimitExceeded);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn pieces_cover_the_output_once_and_views_fit(
        size in [1..400_usize, 1..200_usize],
        channels in 1..=4_usize,
        limit in 64..100_usize,
        radius in 0..300_usize,
        edge in prop::sample::select(vec![Edge::Clamp, Edge::Reflect, Edge::Mirror, Edge::Wrap]),
        split_borders: bool,
    ) {
        let tiling = floats(size, channels, limit);
        let first = -(radius as i64);
        let across = Reach::along(X).plus_sum(X).around(first, first);
        let footprint = [across, Reach::along(Y).around(-2, 2)];
        let sources = [Source { tiling, footprint, edges: [edge; 2] }];
        let job = Job { sum: [2 * radius + 1, 1], split_borders, ..job(tiling, &sources) };
        let plan = Plan::new(&job).unwrap();
        let mut covered = vec![0; size[X] * size[Y]];
        for &piece in &plan.pieces {
            prop_assert_eq!(piece[X].start % tiling.align(X), 0);
            prop_assert_eq!(piece.cut_at_multiples(tiling.tile).count(), 1);
            for y in piece[Y].range() {
                for x in piece[X].range() {
                    covered[y * size[X] + x] += 1;
                }
            }
            for &slice in &plan.slices {
                let views = sources[0].reading(piece, slice).views;
                prop_assert!(views[X].len() <= tiling.tile[X] && views[Y].len() <= tiling.tile[Y]);
            }
        }
        prop_assert!(covered.iter().all(|&count| count == 1));
    }
}
