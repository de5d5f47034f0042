BEGIN IMMEDIATE;

CREATE TABLE IF NOT EXISTS products (
	id          INTEGER PRIMARY KEY,
	title       TEXT NOT NULL,
	type        TEXT NOT NULL DEFAULT '',
	description TEXT NOT NULL DEFAULT '',
	material    TEXT NOT NULL DEFAULT ''
);

CREATE TABLE IF NOT EXISTS variants (
	id          INTEGER PRIMARY KEY,
	product_id  INTEGER NOT NULL REFERENCES products,
	size        TEXT NOT NULL DEFAULT '',
	price_cents INTEGER NOT NULL,
	stock       INTEGER NOT NULL DEFAULT 0 -- on the shelf, held units included
);
CREATE INDEX IF NOT EXISTS variants_by_product ON variants (product_id);

CREATE TABLE IF NOT EXISTS currencies (code TEXT PRIMARY KEY, per_dollar REAL NOT NULL);

CREATE TABLE IF NOT EXISTS orders (
	number          INTEGER PRIMARY KEY AUTOINCREMENT,
	status          TEXT NOT NULL DEFAULT 'confirmed', -- or shipped, delivered, canceled, refunded
	total_cents     INTEGER NOT NULL,
	subtotal_cents  INTEGER NOT NULL DEFAULT 0,
	discount_cents  INTEGER NOT NULL DEFAULT 0,
	shipping_cents  INTEGER NOT NULL DEFAULT 0,
	currency        TEXT NOT NULL DEFAULT 'USD',
	placed_at       DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f')),
	customer        TEXT NOT NULL DEFAULT '',
	email           TEXT NOT NULL DEFAULT '',
	phone           TEXT NOT NULL DEFAULT '',
	first_name      TEXT NOT NULL DEFAULT '',
	last_name       TEXT NOT NULL DEFAULT '',
	street          TEXT NOT NULL DEFAULT '',
	street2         TEXT NOT NULL DEFAULT '',
	city            TEXT NOT NULL DEFAULT '',
	region          TEXT NOT NULL DEFAULT '',
	postal_code     TEXT NOT NULL DEFAULT '',
	country         TEXT NOT NULL DEFAULT '',
	delivery        TEXT NOT NULL DEFAULT '',
	note            TEXT NOT NULL DEFAULT '',
	codes           TEXT NOT NULL DEFAULT '',
	cart_id         TEXT NOT NULL DEFAULT '',
	payment_id      TEXT NOT NULL DEFAULT '',
	parcel          TEXT, -- its tracking number
	checkout_key    TEXT UNIQUE -- makes placing an order safe to repeat
);
CREATE INDEX IF NOT EXISTS orders_by_customer ON orders (customer);
CREATE INDEX IF NOT EXISTS orders_by_parcel ON orders (parcel);

CREATE TABLE IF NOT EXISTS order_lines (
	order_number INTEGER NOT NULL REFERENCES orders,
	position     INTEGER NOT NULL,
	variant_id   INTEGER NOT NULL,
	title        TEXT NOT NULL,
	quantity     INTEGER NOT NULL,
	price_cents  INTEGER NOT NULL,
	PRIMARY KEY (order_number, position)
);

-- What a buyer asked for on a line, such as an engraving.
CREATE TABLE IF NOT EXISTS line_attributes (
	order_number INTEGER NOT NULL REFERENCES orders,
	position     INTEGER NOT NULL,
	name         TEXT NOT NULL,
	value        TEXT NOT NULL,
	PRIMARY KEY (order_number, position, name)
);

CREATE TABLE IF NOT EXISTS refunds (
	id           TEXT PRIMARY KEY,
	order_number INTEGER NOT NULL REFERENCES orders,
	amount_cents INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS refunds_by_order ON refunds (order_number);

-- What has happened to orders, for the shop's other programs to act on.
CREATE TABLE IF NOT EXISTS events (id TEXT PRIMARY KEY, type TEXT NOT NULL, order_number INTEGER REFERENCES orders);

-- What checkout adds to the shop: how far each id has come, and the units that it holds.
CREATE TABLE IF NOT EXISTS movements (id TEXT PRIMARY KEY, state TEXT NOT NULL); -- held, released or done
CREATE TABLE IF NOT EXISTS holds (id TEXT NOT NULL, variant_id INTEGER NOT NULL, quantity INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS holds_by_variant ON holds (variant_id);

CREATE VIEW IF NOT EXISTS on_sale AS
	SELECT *, max(0, stock - (SELECT coalesce(sum(quantity), 0) FROM holds WHERE variant_id = variants.id)) AS units
	FROM variants;

-- Each variant with its product, once for each currency.
CREATE VIEW IF NOT EXISTS offers AS
	SELECT product_id, title, type, description, material, v.id AS variant_id, size,
		CAST(round(price_cents * per_dollar) AS INTEGER) AS price, code AS currency, units
	FROM products p JOIN on_sale v ON product_id = p.id, currencies;

-- Sample rows, for a database that has no variants yet.

INSERT OR IGNORE INTO currencies VALUES ('USD', 1), ('EUR', 0.9);

INSERT OR IGNORE INTO orders (number, status, total_cents, subtotal_cents, shipping_cents, placed_at, customer, email, delivery, parcel)
	SELECT 50001, 'delivered', 1950, 1450, 500, '2026-03-02 10:00:00', 'ada', 'ada@example.com', 'Standard', '1Z999AA10123456784'
	WHERE NOT EXISTS (SELECT 1 FROM variants);

INSERT OR IGNORE INTO order_lines SELECT 50001, 0, 30, 'Camp Mug', 1, 1450 WHERE NOT EXISTS (SELECT 1 FROM variants);

INSERT OR IGNORE INTO products SELECT * FROM (VALUES
	(1, 'Wool Hat', 'Hats', 'A ribbed hat for cold mornings.', 'merino wool'),
	(2, 'Rain Jacket', 'Jackets', 'A light shell with taped seams.', 'recycled nylon'),
	(3, 'Camp Mug', 'Kitchen', 'Holds 350 ml, and can go on the fire.', 'enameled steel')
) WHERE NOT EXISTS (SELECT 1 FROM variants);

INSERT INTO variants SELECT * FROM (VALUES
	(10, 1, '', 2400, 12),
	(20, 2, 'S', 12000, 5),
	(21, 2, 'M', 12000, 8),
	(22, 2, 'L', 12500, 3),
	(30, 3, '', 1450, 40)
) WHERE NOT EXISTS (SELECT 1 FROM variants);

COMMIT;
