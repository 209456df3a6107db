FROM python:3.12-slim
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home credence \
    && install -d -o credence -m 700 /data
USER credence
WORKDIR /data
ENV CREDENCE_DATA=/data PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["credence", "web", "--bind", "0.0.0.0:8000"]
