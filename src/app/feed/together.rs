//! The policy for models that share one space. Each reloads by itself.

use std::collections::HashMap;
use std::sync::Arc;

use super::context::{Context, Mode, Policy};
use super::messages::{Activity, News, Opening, Request};
use super::watched_file::WatchedFile;
use crate::app::catalog::Catalog;
use crate::formats::Completion;
use crate::measure::mismatch;
use crate::model::LoadErrorKind::NotFound;
use crate::model::{LoadError, Model, TotalSize};

pub(super) struct Together {
    files: Vec<WatchedFile>,
    /// Whether the models differ from those that were last posted.
    has_changed: bool,
}

impl Together {
    pub fn open(catalog: &Catalog, context: &mut Context) -> Result<Self, LoadError> {
        let mut files = Vec::new();
        let mut errors = Vec::new();
        let mut total = TotalSize::default();
        for entry in catalog.entries() {
            let mut file = WatchedFile::new(entry, context);
            match file.wait(context) {
                Ok(model) => total.add(&model)?,
                // A script must not get a picture that lacks a file which it named.
                Err(error) if context.options.mode == Mode::Export && !catalog.has_folders() => return Err(error),
                Err(error)
                    if context.options.mode == Mode::Watch && !entry.path.exists() && error.kind() == NotFound =>
                {
                    errors.push(LoadError::new(NotFound, "the file does not exist yet").in_file(&entry.path));
                }
                Err(error) => errors.push(error),
            }
            files.push(file);
            let completion = Completion::Percent((100 * files.len() / catalog.entries().len()) as u64);
            context.report(Some(Activity::Loading { name: format!("{} files", catalog.entries().len()), completion }));
        }
        let together = Self { files, has_changed: false };
        let model = together.combined().map_err(|no_model| errors.pop().unwrap_or(no_model))?;
        for error in &errors {
            context.post(News::Skipped(error.clone()));
        }
        let warnings = together.files.iter().filter_map(WatchedFile::warning).chain(together.mismatch()).collect();
        context.post(News::Opened(Opening { warnings, skipped: errors.pop(), ..Opening::of(model) }));
        Ok(together)
    }

    fn combined(&self) -> Result<Arc<Model>, LoadError> {
        let models: Vec<_> = self.files.iter().filter_map(WatchedFile::model).cloned().collect();
        let mut total = TotalSize::default();
        for model in &models {
            total.add(model)?;
        }
        let mut model = Model::together(&models)?;
        model.metadata.add_warning(self.mismatch());
        Ok(model.into())
    }

    /// Says that two models seem to have different units or origins. More are likely to be the parts of an assembly,
    /// which may have any sizes and places.
    fn mismatch(&self) -> Option<String> {
        let [first, second] = &self.files[..] else { return None };
        Some(mismatch(first.model()?, second.model()?)?.to_string())
    }
}

impl Policy for Together {
    fn handle(&mut self, _: Request, _: &Catalog, _: &mut Context) {}

    fn list_changed(&mut self, catalog: &Catalog, context: &mut Context) {
        let mut known: HashMap<_, _> = self.files.drain(..).map(|file| (file.path().to_owned(), file)).collect();
        for entry in catalog.entries() {
            self.files.push(known.remove(&entry.path).unwrap_or_else(|| WatchedFile::new(entry, context)));
        }
        self.has_changed |= known.values().any(|gone| gone.model().is_some());
    }

    fn poll(&mut self, _: &Catalog, context: &mut Context) {
        for file in &mut self.files {
            file.poll(context);
        }
    }

    fn update(&mut self, _: &Catalog, context: &mut Context) -> Result<(), LoadError> {
        for file in &mut self.files {
            match file.update(context) {
                Some(Ok(_)) => self.has_changed = true,
                Some(Err(error)) => context.post(News::NotReplaced(error)),
                // Files load one at a time, and the picture changes once for all that were saved together.
                None if file.is_loading() => return Ok(()),
                None => {}
            }
        }
        if std::mem::take(&mut self.has_changed) {
            context.post(self.combined().map_or_else(News::NotReplaced, News::Reloaded));
        }
        Ok(())
    }

    fn activity(&self) -> Option<Activity> {
        self.files.iter().find_map(WatchedFile::activity)
    }
}
