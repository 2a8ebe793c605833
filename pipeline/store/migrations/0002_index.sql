-- The places that `skillsift index --from` added.
CREATE TABLE indexed (place TEXT PRIMARY KEY);
