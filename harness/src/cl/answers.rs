//! A device's answers to the queries of needs. Thousands of cases ask the same, so each is asked once.

use super::{Context, Device, Image, Info};
use crate::device::Query;
use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
};

pub(crate) struct Answers {
    device: Device,
    /// Made only if image formats are asked for, since some drivers take seconds over it.
    context: OnceCell<Option<Context>>,
    given: RefCell<HashMap<Query, Option<Vec<u8>>>>,
}

impl Answers {
    pub fn new(device: Device) -> Self {
        Self { device, context: OnceCell::new(), given: RefCell::default() }
    }

    /// The answers of the first device of a context that exists already.
    pub fn within(context: &Context) -> Self {
        Self { context: Some(context.clone()).into(), ..Self::new(context.devices()[0]) }
    }

    pub fn get(&self, query: Query) -> Option<Vec<u8>> {
        self.given.borrow_mut().entry(query).or_insert_with(|| self.ask(query)).clone()
    }

    fn ask(&self, query: Query) -> Option<Vec<u8>> {
        match query {
            Query::Device(name) => self.device.info_vec(name).ok(),
            Query::Platform(name) => self.device.platform().ok()?.info_vec(name).ok(),
            Query::ImageFormats { flags, kind } => {
                let context = self.context.get_or_init(|| Context::new(&[self.device]).ok()).as_ref()?;
                Some(bytemuck::pod_collect_to_vec(&Image::formats(context, flags, kind).ok()?))
            }
        }
    }
}
