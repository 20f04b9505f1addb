//! Interned type names and endpoint attributes, each freed with its last reference.

use super::name::Name;
use crate::graph::store::{AttributesId, Table, TypeId};
use crate::graph::types::EndpointAttributes;

struct InternedType {
    name: Name,
    reference_count: u32,
}

pub struct InternedAttributes {
    pub type_id: TypeId,
    pub attributes: EndpointAttributes,
    reference_count: u32,
}

#[derive(Default)]
pub struct AttributeInterner {
    types: Table<TypeId, InternedType>,
    entries: Table<AttributesId, InternedAttributes>,
}

impl AttributeInterner {
    /// Adds a reference to the entry for this type and these attributes.
    pub fn acquire(&mut self, type_name: &[u8], &attributes: &EndpointAttributes) -> AttributesId {
        let lookup_result = self.types.find_bytes(type_name, |entry| entry.name.bytes());
        let type_id = lookup_result.unwrap_or_else(|hash| {
            self.types.insert(hash, InternedType { name: Name::new(type_name), reference_count: 0 })
        });
        let lookup_result = self.entries.find((type_id, &attributes), |entry| {
            entry.type_id == type_id && entry.attributes == attributes
        });
        let id = lookup_result.unwrap_or_else(|hash| {
            self.types[type_id].reference_count += 1;
            self.entries
                .insert(hash, InternedAttributes { type_id, attributes, reference_count: 0 })
        });
        self.entries[id].reference_count += 1;
        id
    }

    pub fn release(&mut self, id: AttributesId) {
        self.entries[id].reference_count -= 1;
        if self.entries[id].reference_count == 0 {
            let type_id = self.entries.remove(id).type_id;
            self.types[type_id].reference_count -= 1;
            if self.types[type_id].reference_count == 0 {
                self.types.remove(type_id);
            }
        }
    }

    pub fn get(&self, id: AttributesId) -> &InternedAttributes {
        &self.entries[id]
    }

    pub fn get_type_name(&self, id: TypeId) -> &Name {
        &self.types[id].name
    }

    pub fn find_type_name(&mut self, name: &[u8]) -> Option<&mut Name> {
        let id = self.types.find_bytes(name, |entry| entry.name.bytes()).ok()?;
        Some(&mut self.types[id].name)
    }
}
