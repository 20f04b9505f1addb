//! Ids of stored values, with one id type for each value type.

use std::num::NonZeroU32;

/// Identifies a value while it is stored. The id of a removed value is reused.
pub trait Id: Copy + Ord {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! define_ids {
    ($($id:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(NonZeroU32);

        impl Id for $id {
            fn from_index(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    )*};
}

define_ids!(EndpointId, ParticipantId, AttributesId, TopicId, TypeId);
