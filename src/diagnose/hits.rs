//! Faulty pixels, gathered into the groups that become findings.

use std::collections::{BTreeMap, HashMap};

use crate::render::{Origin, Subject};

/// A pixel that shows a fault.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub pixel: usize,
    pub primitive: u32,
    /// The primitive that it fights or should meet.
    pub other: Option<u32>,
    /// In 255ths.
    pub error: u32,
}

impl Hit {
    pub fn new(pixel: usize, primitive: u32, error: u32) -> Self {
        Self { pixel, primitive, other: None, error }
    }
}

/// The hits of one shader or material, or of one pair of them: they have one cure.
pub struct Group {
    /// The worst first, and one for each pixel.
    pub hits: Vec<Hit>,
    /// The names of those that have hits, by index.
    pub objects: BTreeMap<u32, String>,
    /// How the advice names the group's shader.
    pub shader: String,
}

impl Group {
    pub fn severity(&self) -> u64 {
        self.hits.iter().map(|hit| u64::from(hit.error)).sum()
    }

    pub fn count(&self, holds: impl Fn(&Hit) -> bool) -> u64 {
        self.hits.iter().filter(|hit| holds(hit)).count() as u64
    }
}

/// The object and the material of each primitive that is asked about.
pub struct Origins<'a> {
    subject: &'a dyn Subject,
    known: std::cell::RefCell<HashMap<u32, [u32; 2]>>,
}

impl<'a> Origins<'a> {
    pub fn of(subject: &'a dyn Subject) -> Self {
        Self { subject, known: Default::default() }
    }

    fn ids(&self, primitive: u32) -> [u32; 2] {
        *self.known.borrow_mut().entry(primitive).or_insert_with(|| {
            let Origin { object, material, .. } = self.subject.origin(primitive);
            [object, material]
        })
    }

    pub fn object(&self, primitive: u32) -> u32 {
        self.ids(primitive)[0]
    }

    /// The hits of the objects that `keeps` accepts, given the object and its own hits.
    pub fn sift(&self, hits: Vec<Hit>, keeps: impl Fn(u32, &[Hit]) -> bool) -> Vec<Hit> {
        let mut by_object = BTreeMap::<_, Vec<_>>::new();
        hits.into_iter()
            .for_each(|hit| by_object.entry(self.object(hit.primitive)).or_default().push(hit));
        by_object
            .into_iter()
            .filter(|(object, own)| keeps(*object, own))
            .flat_map(|(_, own)| own)
            .collect()
    }

    /// The worst group first.
    pub fn groups(&self, mut hits: Vec<Hit>) -> Vec<Group> {
        hits.sort_by_key(|hit| (hit.pixel, std::cmp::Reverse(hit.error)));
        hits.dedup_by_key(|hit| hit.pixel);
        hits.sort_by_key(|hit| std::cmp::Reverse(hit.error));
        let mut groups = BTreeMap::new();
        for hit in hits {
            let mut materials =
                [hit.primitive, hit.other.unwrap_or(hit.primitive)].map(|own| self.ids(own)[1]);
            materials.sort_unstable();
            let group = groups.entry(materials).or_insert_with(|| {
                let shader = match self.subject.origin(hit.primitive) {
                    Origin { draw: Some(_), material_name, .. } => format!("{material_name:?}"),
                    _ => "its shader".into(),
                };
                Group { hits: vec![], objects: BTreeMap::new(), shader }
            });
            for primitive in hit.other.into_iter().chain([hit.primitive]) {
                group
                    .objects
                    .entry(self.object(primitive))
                    .or_insert_with(|| self.subject.origin(primitive).object_name);
            }
            group.hits.push(hit);
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.severity()));
        groups
    }
}
