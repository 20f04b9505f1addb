//! A binary encoding, in native byte order, of the values that a graph stores.

use super::types::{EndpointAttributes, NodeRecord};
use crate::qos::{Durability, History, Liveliness, Qos, Reliability};
use crate::time::Duration;
use crate::user_data::TypeHash;

pub trait Codec: Sized {
    fn encode(&self, output: &mut Vec<u8>);

    /// Consumes one value from the start of `input`. Returns `None` if `input` is too short.
    fn decode(input: &mut &[u8]) -> Option<Self>;
}

macro_rules! implement_for_integers {
    ($($integer:ty),*) => {$(
        impl Codec for $integer {
            fn encode(&self, output: &mut Vec<u8>) {
                output.extend(self.to_ne_bytes());
            }

            fn decode(input: &mut &[u8]) -> Option<Self> {
                Some(Self::from_ne_bytes(input.split_off(..size_of::<Self>())?.try_into().ok()?))
            }
        }
    )*};
}

macro_rules! implement_for_structs {
    ($($name:ident $(<$size:ident>)? { $($field:tt)* })*) => {$(
        impl $(<const $size: usize>)? Codec for $name $(<$size>)? {
            fn encode(&self, output: &mut Vec<u8>) {
                $(self.$field.encode(output);)*
            }

            fn decode(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Codec::decode(input)?),* })
            }
        }
    )*};
}

implement_for_integers!(u8, u32, u64, usize);
implement_for_structs! {
    History { 0 } Reliability { 0 } Durability { 0 } Liveliness { 0 }
    Duration { sec nsec }
    Qos {
        history depth reliability durability deadline lifespan liveliness lease
        avoid_ros_namespace_conventions
    }
    TypeHash { version value }
    EndpointAttributes { qos type_hash service_hash }
    NodeRecord<N> { namespace name gids }
}

impl Codec for bool {
    fn encode(&self, output: &mut Vec<u8>) {
        output.push(u8::from(*self));
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        Some(u8::decode(input)? != 0)
    }
}

impl<T: Codec> Codec for Option<T> {
    fn encode(&self, output: &mut Vec<u8>) {
        self.is_some().encode(output);
        self.iter().for_each(|value| value.encode(output));
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        if bool::decode(input)? { T::decode(input).map(Some) } else { Some(None) }
    }
}

impl<T: Codec> Codec for Vec<T> {
    fn encode(&self, output: &mut Vec<u8>) {
        self.len().encode(output);
        self.iter().for_each(|element| element.encode(output));
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        (0..usize::decode(input)?).map(|_| T::decode(input)).collect()
    }
}

impl<T: Codec, const N: usize> Codec for [T; N] {
    fn encode(&self, output: &mut Vec<u8>) {
        self.iter().for_each(|element| element.encode(output));
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        (0..N).map(|_| T::decode(input)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}
