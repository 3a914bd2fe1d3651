//! Models that share one space. Each reloads by itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file_version::FileVersion;
use super::watch::Watch;
use super::{Feed, POLL, Served, brief};
use crate::app::catalog::Catalog;
use crate::app::event::News;
use crate::app::loading;
use crate::model::{LoadError, Model, TotalSize};

struct Member {
    path: PathBuf,
    /// The version that was last tried.
    tried: Option<FileVersion>,
    loaded: Option<(Arc<Model>, Watch)>,
}

impl Member {
    fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), tried: None, loaded: None }
    }

    fn was_saved(&mut self) -> bool {
        self.loaded.as_mut().map_or_else(|| FileVersion::of(&self.path) != self.tried, |(_, watch)| watch.was_saved())
    }

    fn load(&mut self, feed: &Feed) -> Result<(), LoadError> {
        self.tried = FileVersion::of(&self.path);
        let model = Arc::new(loading::load(&self.path, &feed.options, &Default::default())?);
        model.prepare();
        let watch = Watch::new(self.tried.map(|version| (self.path.clone(), version)), &model);
        match &mut self.loaded {
            Some(loaded) => loaded.1.give_way_to(watch).map(|()| loaded.0 = model),
            None => {
                self.loaded = Some((model, watch));
                Ok(())
            }
        }
    }
}

fn joined(members: &[Member]) -> Result<Arc<Model>, LoadError> {
    let models = Vec::from_iter(members.iter().filter_map(|member| Some(member.loaded.as_ref()?.0.clone())));
    let mut total = TotalSize::default();
    models.iter().try_for_each(|model| total.add(model))?;
    Model::together(&models).map(Arc::new)
}

pub(super) fn serve(feed: &Feed, mut catalog: Catalog) -> Served {
    let mut members = Vec::from_iter(catalog.paths().iter().map(|path| Member::new(path)));
    let mut faults = Vec::new();
    let mut total = TotalSize::default();
    for member in &mut members {
        faults.extend(member.load(feed).err());
        if let Some((model, _)) = &member.loaded {
            total.add(model)?;
        }
    }
    let first = joined(&members).map_err(|none| faults.pop().unwrap_or(none))?;
    faults.iter().for_each(|fault| feed.notifier.report(fault));
    feed.show(feed.viewer(first)?);
    loop {
        faults.drain(..).for_each(|fault| feed.tell(News::Message(brief(fault))));
        std::thread::sleep(POLL);
        let mut has_changed = catalog.refresh();
        if has_changed {
            let mut before = std::mem::take(&mut members);
            let take = |path: &PathBuf| {
                before
                    .iter()
                    .position(|member| member.path == *path)
                    .map_or_else(|| Member::new(path), |at| before.swap_remove(at))
            };
            members = catalog.paths().iter().map(take).collect();
        }
        for member in members.iter_mut() {
            match member.was_saved().then(|| member.load(feed)) {
                Some(Ok(())) => has_changed = true,
                outcome => faults.extend(outcome.and_then(Result::err)),
            }
        }
        match has_changed.then(|| joined(&members)) {
            Some(Ok(model)) => feed.tell(News::Version(model)),
            outcome => faults.extend(outcome.and_then(Result::err)),
        }
    }
}
