//! The flag `--layer`.

use crate::model::{LayerRange, LoadError, LoadErrorKind, Model};
use crate::viewer::LayerChoice;

/// The layers that the flag names, counted from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LayerFlag {
    Alone(usize),
    Range { first: usize, last: usize },
}

impl LayerFlag {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let number = |text: &str| text.trim().parse().ok().filter(|&number: &usize| number > 0);
        let flag = match text.split_once("..") {
            None => number(text).map(Self::Alone),
            Some((first, last)) => {
                let ends = number(first).zip(number(last)).filter(|(first, last)| first <= last);
                ends.map(|(first, last)| Self::Range { first, last })
            }
        };
        flag.ok_or("expected a layer or a rising range of layers, counted from 1, such as 12 or 1..12")
    }

    /// Returns the indices of the layers, or fails if `model` lacks any of them.
    pub fn find_in(self, model: &Model) -> Result<LayerRange, LoadError> {
        let (first, last) = match self {
            Self::Alone(number) => (number, number),
            Self::Range { first, last } => (first, last),
        };
        let cause = match &model.metadata.layers {
            Some(layers) if last <= layers.count() => return Ok(LayerRange { first: first - 1, last: last - 1 }),
            Some(layers) => format!("there is no layer {last}: the model has layers 1 to {}", layers.count()),
            None => "--layer is for one G-code file: the model has no layers".to_owned(),
        };
        Err(LoadError::new(LoadErrorKind::NotFound, cause).in_file(model.name().as_ref()))
    }

    pub fn choice_for(self, model: &Model) -> Result<LayerChoice, LoadError> {
        let range = self.find_in(model)?;
        Ok(LayerChoice { current: Some(range.last), lowest: range.first, is_alone: matches!(self, Self::Alone(_)) })
    }
}
