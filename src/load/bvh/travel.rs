//! The path for a camera that follows a figure.

use glam::DVec3;

use crate::model::{Animation, Interpolation, Joint, Keys, Tree};

/// The camera heads for where the figure is on average over this long, so that a sway moves the figure, not the ground.
const SMOOTHING_SECONDS: f64 = 0.8;
const KEYS_A_SECOND: f64 = 20.0;
/// Parts that may be placed to find the path.
const BUDGET: usize = 2_000_000;

/// Where `part` goes, smoothed.
pub(super) fn follow(tree: &Tree<Joint>, animation: Option<&Animation>, part: usize) -> Keys {
    let seconds = animation.map_or(0.0, |animation| animation.seconds);
    let steps = ((seconds * KEYS_A_SECOND).ceil() as usize).clamp(1, BUDGET / tree.parts().len());
    let time = |step: usize| seconds * step as f64 / steps as f64;
    let (mut poses, mut worlds) = (tree.rest().collect::<Vec<_>>(), Vec::new());
    let path: Vec<DVec3> = Vec::from_iter((0..=steps).map(|step| {
        animation.inspect(|animation| animation.apply(time(step), &mut poses, &mut []));
        tree.compose(&poses, &mut worlds);
        worlds[part].translation
    }));

    let reach = (SMOOTHING_SECONDS / 2.0 / time(1)) as usize;
    let smoothed = (0..=steps).flat_map(|step| {
        // Narrower toward the ends, where a one-sided average would lag.
        let reach = reach.min(step).min(steps - step);
        (path[step - reach..=step + reach].iter().sum::<DVec3>() / (2 * reach + 1) as f64).as_vec3().to_array()
    });
    let times = (0..=steps).map(|step| time(step) as f32).collect();
    Keys { times, values: smoothed.collect(), width: 3, interpolation: Interpolation::Linear }
}
