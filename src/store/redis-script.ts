const FORMAT = 1;

/**
 * Every method of the store, as one script, because Redis runs a script without interruption.
 *
 * A collection is a hash of documents, a sorted set of their keys, and a sorted set of their expiries. Each method
 * first drops what has expired, by Redis's clock, so that all replicas agree on it.
 */
export const REDIS_SCRIPT = `
local db, prefix, method = ARGV[1], ARGV[2] .. ':', ARGV[3]
-- Where a connection's own SELECT is refused, ioredis carries on in database 0.
if db ~= '0' then redis.call('SELECT', db) end

local format = redis.call('GET', prefix .. 'format')
if format and format ~= '${FORMAT}' then
  return redis.error_reply('ERR its data has format ' .. format .. ', from a newer version; this one reads up to ${FORMAT}')
end

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local collections = prefix .. 'collections'

local function keysOf(name)
  return { name = name, documents = prefix .. 'documents:' .. name, order = prefix .. 'order:' .. name,
    expiries = prefix .. 'expiries:' .. name }
end

local function remove(collection, key)
  redis.call('HDEL', collection.documents, key)
  redis.call('ZREM', collection.order, key)
  redis.call('ZREM', collection.expiries, key)
end

local function swept(name)
  local collection = keysOf(name)
  for _, key in ipairs(redis.call('ZRANGEBYSCORE', collection.expiries, '-inf', now)) do remove(collection, key) end
  return collection
end

local function write(collection, key, value, expiresAt)
  redis.call('SET', prefix .. 'format', '${FORMAT}', 'NX')
  redis.call('SADD', collections, collection.name)
  redis.call('HSET', collection.documents, key, value)
  redis.call('ZADD', collection.order, 0, key)
  if expiresAt == '' then redis.call('ZREM', collection.expiries, key)
  else redis.call('ZADD', collection.expiries, expiresAt, key) end
end

local methods = {}

function methods.get(name, key)
  return redis.call('HGET', swept(name).documents, key)
end

function methods.put(name, key, value, expiresAt)
  write(swept(name), key, value, expiresAt)
end

function methods.swap(name, key, expected, value)
  local collection = swept(name)
  if redis.call('HGET', collection.documents, key) ~= expected then return 0 end
  redis.call('HSET', collection.documents, key, value)
  return 1
end

function methods.take(name, key)
  local collection = swept(name)
  local value = redis.call('HGET', collection.documents, key)
  if value then remove(collection, key) end
  return value
end

function methods.list(name, command, from, to, limit)
  local collection, rows = swept(name), {}
  for index, key in ipairs(redis.call(command, collection.order, from, to, 'LIMIT', 0, limit)) do
    rows[index] = { key, redis.call('HGET', collection.documents, key) }
  end
  return rows
end

function methods.count(name, by, windowMs)
  local counter = prefix .. 'counters:' .. name
  local count = math.max(0, redis.call('INCRBY', counter, by))
  if redis.call('PTTL', counter) < 0 then redis.call('PEXPIRE', counter, windowMs) end
  local remainingMs = redis.call('PTTL', counter)
  if count == 0 then redis.call('DEL', counter) end
  return { count, remainingMs }
end

function methods.lock(owner, ms)
  for at = 6, #ARGV do
    local holder = redis.call('GET', prefix .. 'locks:' .. ARGV[at])
    if ms == '0' and holder == owner then redis.call('DEL', prefix .. 'locks:' .. ARGV[at]) end
    if ms ~= '0' and holder and holder ~= owner then return 0 end
  end
  if ms == '0' then return 1 end
  for at = 6, #ARGV do redis.call('SET', prefix .. 'locks:' .. ARGV[at], owner, 'PX', ms) end
  return 1
end

function methods.ping()
  redis.call('SET', prefix .. 'ping', now, 'PX', 60000)
end

function methods.dump()
  local rows = {}
  for _, name in ipairs(redis.call('SMEMBERS', collections)) do
    local collection = swept(name)
    for _, key in ipairs(redis.call('ZRANGE', collection.order, 0, -1)) do
      rows[#rows + 1] = { name, key, redis.call('HGET', collection.documents, key),
        redis.call('ZSCORE', collection.expiries, key) }
    end
  end
  return rows
end

function methods.fill()
  for _, name in ipairs(redis.call('SMEMBERS', collections)) do
    if redis.call('EXISTS', swept(name).documents) == 1 then return 0 end
  end
  for at = 4, #ARGV, 4 do write(keysOf(ARGV[at]), ARGV[at + 1], ARGV[at + 2], ARGV[at + 3]) end
  return 1
end

return methods[method](ARGV[4], ARGV[5], ARGV[6], ARGV[7], ARGV[8])
`;
