-- The waivers that `skillsift waive` recorded on this machine, by a digest of their terms.
CREATE TABLE granted (digest TEXT PRIMARY KEY);
