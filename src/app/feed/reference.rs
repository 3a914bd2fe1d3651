//! The model that all the others are compared with. It is watched like any other file, outside the policies.

use std::sync::Arc;

use super::context::Context;
use super::messages::{Activity, News};
use super::watched_file::WatchedFile;
use crate::measure::{Alignment, Reference};
use crate::model::{LoadError, Model};

pub(super) struct WatchedReference {
    file: WatchedFile,
    alignment: Alignment,
}

impl WatchedReference {
    /// Blocks until the reference has been read, if there is one.
    pub fn open(context: &mut Context) -> Result<Option<Self>, LoadError> {
        let Some(options) = context.options.reference.clone() else { return Ok(None) };
        let mut file = WatchedFile::new(&options.entry, context);
        file.is_reference = true;
        let model = file.wait(context)?;
        let reference = Self { file, alignment: options.alignment };
        reference.publish(model, context);
        Ok(Some(reference))
    }

    pub fn poll(&mut self, context: &mut Context) {
        self.file.poll(context);
    }

    pub fn update(&mut self, context: &mut Context) {
        match self.file.update(context) {
            Some(Ok(model)) => self.publish(model, context),
            Some(Err(error)) => context.post(News::NotReplaced(error)),
            None => {}
        }
    }

    pub fn activity(&self) -> Option<Activity> {
        self.file.activity()
    }

    /// Each file notices the new reference when it is next polled, and is compared again.
    fn publish(&self, model: Arc<Model>, context: &mut Context) {
        context.reference = Some(Reference::new(model, self.alignment).into());
    }
}
